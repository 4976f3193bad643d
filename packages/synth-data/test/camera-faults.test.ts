import { connectedRegions, countPixels, measureSpans, paintSpans, Rectifier } from "@bedtwin/scene";
import { describe, expect, it } from "vitest";
import { CAMERA_FAULTS, isCameraFault } from "../src/faults/kinds.ts";
import { block, build, buildTo, smallMachine, start } from "./builds.ts";
import { greys, mean, same, spread } from "./camera-bench.ts";

const POWDER = [190, 60, 270, 120];
const parts = [{ ...block, sizeMm: [20, 16, 1] }];
const lit = (light) => ({ ...smallMachine(), look: { light: { vignette: 0, ...light } } });
const machine = lit({});
const framesAt = async (layer, faults, more = {}) =>
  (await build({ machine, parts, faults, ...more }, layer)).photograph().map(({ image }) => image);

it.each(CAMERA_FAULTS)("%s spoils the frames of its layers, and nothing else", async (kind) => {
  const [sound, faulty] = await Promise.all(
    [[], [{ kind, layers: [3, 4] }]].map((more) => start({ parts, faults: [{ kind: "streak" }, ...more] })),
  );
  const differing = [];
  for (let step = 0; step < 10; step++) {
    for (const each of [sound, faulty]) each[step % 2 ? "expose" : "recoat"]();
    if (!same(sound.photograph()[0].image, faulty.photograph()[0].image))
      differing.push(faulty.surface.layer);
    expect(Buffer.compare(faulty.surface.material, sound.surface.material)).toBe(0);
  }
  expect(differing).toEqual([3, 3, 4, 4]);
  expect(faulty.truth().filter((event) => isCameraFault(event.kind))).toMatchObject([
    { kind, cause: "scripted", firstLayer: 3, lastLayer: 4, firstVisibleLayer: 3 },
  ]);
});

it("draws camera faults at random only when asked", async () => {
  const kindsOf = async (of) =>
    (await build({ parts, faults: [{ kind: "random", count: 30, of }] })).truth().map(({ kind }) => kind);
  expect((await kindsOf(undefined)).filter(isCameraFault)).toEqual([]);
  expect(new Set(await kindsOf("camera"))).toEqual(new Set(CAMERA_FAULTS));
  expect(new Set((await kindsOf("any")).map(isCameraFault)).size).toBe(2);
});

it("a dead lamp takes its share of the light, or its own frame", async () => {
  const lamps = [0, 180].map((azimuthDeg) => ({ azimuthDeg, falloff: 0 }));
  const faults = [{ kind: "dead-lamp", layer: 1, lamp: 2 }];
  const shares = async (framePerLamp) =>
    (await framesAt(1, faults, { machine: lit({ lamps, framePerLamp }) })).map(
      (image) => mean(greys(image, POWDER)) / 130,
    );
  expect(await shares(false)).toEqual([expect.closeTo(0.515, 2)]);
  expect(await shares(true)).toEqual([expect.closeTo(1, 1), expect.closeTo(0.03, 2)]);
  await expect(start({ faults })).rejects.toThrow("has no lamp 2 to fail; it has only lamp 1");
});

it("fog takes more of a part's contrast in each layer", async () => {
  const faults = [{ kind: "fogging-window", fromLayer: 2, strength: 0.9, growthLayers: 3 }];
  const look = { melt: { brightness: 1.5, matte: 1 } };
  const contrasts = [];
  for (const layer of [1, 2, 3, 4, 5]) {
    const [image] = await framesAt(layer, faults, { machine: { ...machine, look } });
    contrasts.push(mean(greys(image, [105, 130, 135, 155])) - mean(greys(image, [105, 85, 135, 105])));
  }
  for (const at of [1, 2, 3]) expect(contrasts[at]).toBeLessThan(contrasts[at - 1] - 8);
  expect(contrasts[4]).toBeCloseTo(contrasts[3], -0.5);
});

it("lost focus spreads an edge as stated, and smooths the grain but not the sensor's noise", async () => {
  const faults = [{ kind: "lost-focus", layer: 1, blurMm: 1.5 }];
  const look = { ...machine.look, powder: { grain: 0.06 }, sensor: { noise: 3 } };
  const [grainy] = await framesAt(1, faults, { machine: { ...machine, look } });
  expect(spread(greys(grainy, POWDER))).toBeCloseTo(3.2, 0);

  const simulation = await build({ machine: FLAT, parts, faults }, 1);
  const row = greys(bedOf(simulation), [40, 120, 81, 121]);
  const steps = row.slice(1).map((grey, at) => (grey - row[at]) / 100);
  const sigmaPx = Math.sqrt(steps.reduce((sum, step, at) => sum + step * (at - 19) ** 2, 0));
  expect(sigmaPx / 3).toSatisfy((mm) => mm > 1.35 && mm < 1.65);
});

it.each([
  ["the recoater", { kind: "recoater-in-view", atMm: 60, widthMm: 20 }],
  ["a frozen frame", { kind: "frozen-frame" }],
  ["lost focus", { kind: "lost-focus", blurMm: 8 }],
  ["fog", { kind: "fogging-window", strength: 1 }, { kind: "dead-lamp" }],
])("debris behind %s is not visible", async (_, ...spoilers) => {
  const firstVisible = async (more) => {
    const faults = [{ kind: "debris", at: [60, 40], sizeMm: 1 }, ...more].map((each) => ({
      ...each,
      layer: 2,
    }));
    const simulation = buildTo(await start({ parts, faults }), 2, (running) => running.photograph());
    return simulation.truth().find(({ kind }) => kind === "debris").firstVisibleLayer;
  };
  expect([await firstVisible([]), await firstVisible(spoilers)]).toEqual([2, null]);
});

/** Each thing has one grey, on powder of grey 100 that fills the frame. */
const FLAT = {
  ...smallMachine(),
  camera: { ...smallMachine().camera, distortion: 0.04 },
  look: {
    light: { lamps: [{ falloff: 0 }], vignette: 0 },
    powder: { grey: 100, grain: 0, relief: 0 },
    melt: { brightness: 2, matte: 1, glints: 0, rim: 0 },
    support: { brightness: 1.5, texture: 0, glints: 0 },
    debris: { brightness: 0.3, sparkle: 0, glints: 0 },
    raised: { shadow: 0 },
    chamber: { apronMm: 100 },
    sensor: { noise: 0 },
  },
};

function bedOf(simulation) {
  const { machine: own, grid } = simulation.plan;
  return new Rectifier(own.camera, grid).rectify(simulation.photograph()[0].image);
}

describe.each(["raw", "rectified"])("%s labels", (view) => {
  const plate = [
    { id: 7, shape: "cylinder", diameterMm: 24, wallMm: 5, heightMm: 1, at: [22, 55] },
    { id: 300, shape: "box", sizeMm: [22, 12, 1], rotateDeg: 25, at: [50, 25] },
    { id: 9, shape: "box", sizeMm: [12, 12, 1], raiseMm: 1, at: [62, 62] },
  ];
  const lump = { kind: "debris", layer: 2, at: [15, 20], sizeMm: 9 };
  const bump = { kind: "bumped-mount", fromLayer: 2, shiftMm: 9, towardsDeg: 200, turnDeg: 5 };
  const recoater = { kind: "recoater-in-view", layer: 2, atMm: 52, widthMm: 8 };

  it.each([
    ["with a sound camera", 2, []],
    ["after a bump", 2, [bump]],
    ["with the recoater in view", 2, [bump, recoater]],
    ["in a frozen frame", 4, [bump, recoater, { kind: "frozen-frame", fromLayer: 3 }]],
  ])("agree with a noise-free frame %s", async (_, layer, faults) => {
    const simulation = await build({ machine: FLAT, parts: plate, faults: [lump, ...faults] }, layer);
    const labels = simulation.frameLabels(view);
    const { width, height, data } = view === "raw" ? simulation.photograph()[0].image : bedOf(simulation);
    expect(labels).toMatchObject({ width, height, shows: { layer: 2, phase: "exposure" } });
    expect(labels.cameraFaults.length > 0).toBe(faults.length > 0);
    expect(labels.defects).toMatchObject([{ kind: "debris", visible: true }]);
    const idsOf = (spans) => new Set(spans.filter((_value, at) => at % 4 === 3));
    expect([idsOf(labels.parts), idsOf(labels.supports)]).toEqual([new Set([7, 300]), new Set([9])]);

    const expected = new Uint8Array(data.length).fill(100);
    const things = [
      [labels.parts, 200],
      [labels.supports, 150],
      [labels.defects[0].spans, 30],
    ];
    for (const [spans, grey] of [...things, [labels.hidden, 0]]) paintSpans(spans, expected, width, grey);
    const around = (at) =>
      [-width, 0, width].flatMap((row) => [-1, 0, 1].map((step) => expected[at + row + step]));
    const isInside = (at) => expected[at] !== 0 && around(at).every((grey) => grey === expected[at]);
    // Only a grain of spatter may differ from its label, unless the pixel is on an edge.
    const wrong = data.filter((grey, at) => Math.abs(grey - expected[at]) > 15 && isInside(at));
    expect(wrong.length).toBeLessThanOrEqual(3 * simulation.surface.specks.length);
    expect(wrong.length).toBeLessThan(40);

    // An edge is crossed at half its contrast, so a label that is half a pixel off fails here.
    const bright = data.map((grey, at) =>
      Number(grey > 150 && around(at).every((each) => each % 100 === 0 && each)),
    );
    const metal = expected.map((grey, at) => Number(grey === 200 && !around(at).includes(0)));
    const disagreeing = bright.filter((value, at) => value !== metal[at]);
    expect(disagreeing.length / countPixels(labels.parts)).toBeLessThan(0.02);
  });

  it("hide what the recoater covers", async () => {
    const [sound, covered] = await Promise.all(
      [[], [recoater]].map((faults) => build({ machine: FLAT, parts: plate, faults }, 2)),
    );
    const [before, after] = [sound, covered].map((each) =>
      view === "raw" ? each.photograph()[0].image : bedOf(each),
    );
    const { hidden, width } = covered.frameLabels(view);
    const mask = paintSpans(hidden, new Uint8Array(before.data.length), width);
    const changed = (inside) =>
      mask.filter((value, at) => value === inside && before.data[at] !== after.data[at]).length;
    expect(changed(1) / countPixels(hidden)).toBeGreaterThan(0.97);
    expect(changed(0) / countPixels(hidden)).toBeLessThan(0.12);
    expect(sound.frameLabels(view).hidden).toHaveLength(0);
  });
});

it("a bump moves the rectified picture as stated, and leaves the stated calibration stale", async () => {
  const faults = [{ kind: "bumped-mount", layer: 1, shiftMm: 4, towardsDeg: 90, turnDeg: 0 }];
  const simulation = await build({ parts, faults }, 1);
  const { centroid } = measureSpans(simulation.frameLabels("rectified").parts, simulation.plan.grid);
  expect(centroid).toEqual([expect.closeTo(30, 0), expect.closeTo(44, 0)]);
  expect(simulation.plan.machine.camera).toMatchObject(smallMachine().camera);
});

it("a streak one pixel wide stays whole in a coarser view", async () => {
  const coarse = smallMachine().camera.corners.map((corner) => corner.map((px) => px / 2));
  const camera = { widthPx: 160, heightPx: 150, corners: coarse, distortion: 0.1 };
  for (const atMm of [9.2, 31.5, 70.1]) {
    const faults = [{ kind: "streak", layer: 1, atMm, widthMm: 0.3 }];
    const simulation = await start({ machine: { ...machine, camera }, parts, faults });
    simulation.recoat();
    const [{ spans }] = simulation.frameLabels("raw").defects;
    expect(connectedRegions(spans)).toHaveLength(1);
    expect(countPixels(spans)).toBeGreaterThan(125);
  }
});

it("a frozen frame is the last one before it, whether or not that was asked for", async () => {
  const faults = [{ kind: "frozen-frame", layers: [3, 4] }];
  const [[last], frozen] = await Promise.all([framesAt(2, []), build({ machine, parts, faults }, 4)]);
  const [frame] = frozen.photograph();
  expect([frame.layer, same(frame.image, last)]).toEqual([4, true]);
  const [[first], [second]] = await Promise.all(
    [1, 2].map((layer) => framesAt(layer, [{ kind: "frozen-frame", fromLayer: 1 }])),
  );
  expect(same(first, second)).toBe(true);
});
