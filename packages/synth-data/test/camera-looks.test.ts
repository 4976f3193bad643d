import {
  countPixels,
  gridOf,
  intersectSpans,
  NOTHING,
  paintSpans,
  SUPPORT,
  toSpans,
  uniteSpans,
} from "@bedtwin/scene";
import { expect, test } from "vitest";
import { addDistractions, Random, randomMachine, Simulation } from "../src/index.ts";
import { greys, indices, mean, overhead, same } from "./camera-bench.ts";

const PX = 150;
const BOXES = [
  [20, 40, 60, 80],
  [90, 40, 130, 80],
];
const FLAT_METAL = { brightness: 1.5, matte: 1, glints: 0, rim: 0 };

function maskOf(box, value) {
  const pixels = new Uint16Array(PX * PX);
  for (const at of indices(box, PX)) pixels[at] = value;
  return toSpans(pixels, PX);
}

/** A build of two square parts that has just recoated its second layer, under gas that blows down the frame. */
function build(look, faults = [], values = [1, 2]) {
  const machine = { ...overhead(look, PX), gasFlow: "-y" };
  const reference = uniteSpans(BOXES.map((box, at) => maskOf(box, values[at])));
  const boundsMm = [
    [0, 0, 0],
    [50, 50, 0.12],
  ];
  const parts = [1, 2].map((id) => ({ id, name: `${id}`, boundsMm, energy: 1 }));
  const plan = {
    machine,
    grid: gridOf(machine),
    layerUm: 40,
    layerCount: 3,
    parts,
    reference: () => reference,
  };
  const simulation = new Simulation(
    { seed: 2, machine, layerUm: 40, dose: 2, parts: [], faults, actions: [] },
    plan,
  );
  simulation.recoat();
  simulation.expose();
  simulation.recoat();
  return simulation;
}

const frameOf = (simulation) => simulation.photograph()[0].image;
const level = (image, box) => mean(greys(image, box)) / 130;

test("soot shadows lie downwind of sound parts in both phases, and are no defect", () => {
  const simulation = build({ sootShadows: { afterRecoat: 0.3, afterExposure: 0.3, blurMm: 0.3, dragMm: 0 } });
  for (const step of [() => {}, () => simulation.expose()]) {
    step();
    const image = frameOf(simulation);
    expect(level(image, [25, 80, 55, 85])).toBeLessThan(0.85);
    expect(level(image, [25, 25, 55, 33])).toBeCloseTo(1, 1);
    expect(simulation.frameLabels("raw").defects).toEqual([]);
  }
});

test("buried parts show as ghosts after a recoat", () => {
  expect(level(frameOf(build({ ghosts: { contrast: -0.1 } })), BOXES[0])).toBeLessThan(0.96);
  expect(level(frameOf(build({})), BOXES[0])).toBeCloseTo(1, 1);
});

test("a part can have a dark core in a bright skin, which leaves supports as they are", () => {
  const look = { melt: { ...FLAT_METAL, tones: [0.3], skinTones: [1.1], skinMm: 2 } };
  const simulation = build(look, [], [1, 2 + SUPPORT]);
  simulation.expose();
  const image = frameOf(simulation);
  expect(level(image, [32, 52, 48, 68])).toBeCloseTo(0.45, 1);
  expect(level(image, [21, 50, 24, 70])).toBeCloseTo(1.65, 1);
  expect(level(image, BOXES[1])).toBeGreaterThan(0.85);
});

const TRIANGLE = [
  [0, 0],
  [50, 0],
  [25, 50],
];

test.each([
  ["a round bed", { cornerMm: 25, apronMm: 0 }, 1 - Math.PI / 4],
  ["an outline", { outline: TRIANGLE }, 0.5],
  ["open bolt holes", { openHoles: true }, 0.03],
])("a defect is neither drawn nor labelled on what %s leaves without powder", (_, chamber, share) => {
  const faults = [{ kind: "hopping", layer: 2, atMm: 48, lengthMm: 50, periodMm: 4, heightUm: 60 }];
  // Four pixels in a row share the strength of their grain and noise, even across the powder's edge.
  const look = { chamber, powder: { grain: 0 }, sensor: { noise: 0 } };
  const [sound, faulty] = [build(look), build(look, faults)];
  const { notBed, defects } = faulty.frameLabels("raw");
  expect(countPixels(notBed) / PX ** 2).toBeCloseTo(share, 1);
  expect(faulty.frameLabels("rectified").notBed).toEqual(notBed);
  expect(defects).toHaveLength(1);
  expect(intersectSpans(defects[0].spans, notBed)).toHaveLength(0);

  const isHardware = paintSpans(notBed, new Uint8Array(PX * PX), PX, 1);
  const [before, after] = [sound, faulty].map((each) => frameOf(each).data);
  const changes = (where) => before.filter((grey, at) => isHardware[at] === where && grey !== after[at]);
  expect(changes(1)).toHaveLength(0);
  expect(changes(0).length).toBeGreaterThan(500);
});

test("a random machine is a valid one at any scale", () => {
  const machines = Array.from({ length: 300 }, (_, seed) =>
    randomMachine(new Random(seed, "test"), {
      gridPx: 64,
      view: "edge",
      plain: false,
      leastMm: seed % 2 ? 0 : 300,
    }),
  );
  const shareOf = (has) => machines.filter(({ look }) => has(look)).length / machines.length;
  expect(shareOf(({ sootShadows }) => sootShadows.afterRecoat > 0)).toBeGreaterThan(0.3);
  expect(shareOf(({ melt }) => melt.brightness < 0.55)).toBeGreaterThan(0.03);
});

test("a frame with distractions is a function of its seed", () => {
  const clean = frameOf(build({}));
  for (let seed = 0; seed < 12; seed++) {
    const [first, second] = [0, 1].map(() => ({ ...clean, data: clean.data.slice() }));
    for (const image of [first, second]) addDistractions(image, NOTHING, new Random(seed, "test"));
    expect(same(first, second)).toBe(true);
  }
});
