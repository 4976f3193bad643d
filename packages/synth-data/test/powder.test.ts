import { BEDTWIN_VERSION, DIRECTIONS, measureSpans, paintSpans } from "@bedtwin/scene";
import fc from "fast-check";
import { expect, test } from "vitest";
import { leastDose } from "../src/index.ts";
import {
  block,
  build,
  buildTo,
  eventsOf,
  markedShare,
  markOf,
  smallMachine,
  start,
  statesOf,
} from "./builds.ts";

const shortFeed = { kind: "short-feed", layers: [10, 19], dose: 0.6 };

test("every stroke leaves on the bed what was supplied, less the overflow", async () => {
  const fault = fc.constantFrom(
    { kind: "short-feed", layers: [3, 6] },
    { kind: "short-feed", layer: 5, widthMm: 20, dose: 0 },
    { kind: "short-feed", fromLayer: 1, dose: 0.3 },
    { kind: "short-feed", layers: [2, 4], depthMm: 2 },
    { kind: "streak", fromLayer: 2 },
    { kind: "streak", layers: [4, 5], heightUm: -80 },
    { kind: "hopping", layers: [2, 7] },
    { kind: "warp", fromLayer: 1, umPerLayer: 15 },
  );
  const builds = fc.record({
    seed: fc.nat(),
    dose: fc.constantFrom(0.5, 0.9, 1, 2),
    machine: fc.constantFrom(...DIRECTIONS).map((direction) => smallMachine({ direction })),
    faults: fc.uniqueArray(fault, { maxLength: 3 }),
  });
  await fc.assert(
    fc.asyncProperty(builds, async (scenario) => {
      const simulation = await start(scenario);
      const { grid, layerUm } = simulation.plan;
      const volumeMm3 = () =>
        (simulation.surface.heightUm.reduce((sum, um) => sum + um + simulation.surface.layer * layerUm, 0) *
          grid.mmPerPx ** 2) /
        1000;
      const keptMm3 = () => simulation.powder.suppliedMm3 - simulation.powder.overflowMm3;
      for (let layer = 1; layer <= 10; layer++) {
        const [volume, kept] = [volumeMm3(), keptMm3()];
        simulation.recoat();
        if (layer % 4 === 0) simulation.recoat();
        expect(volumeMm3() - volume).toBeCloseTo(keptMm3() - kept, 2);
        simulation.expose();
      }
    }),
    { seed: 3, numRuns: 30 },
  );
});

test.each([
  ["+x", 0, 64],
  ["-x", 0, 16],
  ["+y", 1, 64],
  ["-y", 1, 16],
])("a dose of 0.6 leaves the last two fifths of a %s stroke short", async (direction, axis, centreMm) => {
  const simulation = await build({ machine: smallMachine({ direction }), faults: [shortFeed] }, 14);
  simulation.recoat();
  expect(markedShare(simulation, "short-feed")).toBeCloseTo(0.4, 1);
  const { centroid } = measureSpans(markOf(simulation, "short-feed").spans, simulation.plan.grid);
  expect(Math.abs(centroid[axis] - centreMm)).toBeLessThan(2);
});

test("the powder runs out first behind a large part", async () => {
  const parts = [{ ...block, sizeMm: [40, 16, 8] }];
  const simulation = await build({ parts, faults: [{ ...shortFeed, dose: 0.8 }] }, 9);
  simulation.recoat();
  const short = paintSpans(markOf(simulation, "short-feed").spans, new Uint8Array(240 * 240), 240);
  const shortMm = (row) => short.subarray(row * 240, (row + 1) * 240).reduce((sum, on) => sum + on) / 3;
  expect(shortMm(120)).toBeGreaterThan(Math.max(shortMm(40), shortMm(200)) + 12);
});

test("a dose is a multiple of the layer's thickness times the bed's area", async () => {
  for (const dose of [0.7, 1.1, 3]) {
    const simulation = await build({ dose }, 12);
    expect(simulation.powder.suppliedMm3).toBeCloseTo(dose * 12 * 0.04 * 80 * 80, 3);
  }
});

const slab = { ...block, at: [40, 40], sizeMm: [70, 70, 1] };
const pin = { id: 1, at: [40, 40], shape: "cylinder", diameterMm: 5, heightMm: 1 };

test("a slab starves at a dose that feeds a pin, and the default feeds both", async () => {
  const shortFeeds = async (part, dose) => eventsOf(await build({ parts: [part], dose }, 20), "short-feed");
  expect(await shortFeeds(pin, 1.2)).toEqual([]);
  expect(await shortFeeds(slab, 1.2)).toMatchObject([{ cause: "low-dose", lastLayer: 20 }]);
  expect(await shortFeeds({ ...slab, sizeMm: [79, 79, 1] }, undefined)).toEqual([]);
});

test.each(["+x", "-y"])(
  "the least dose feeds a plan along %s, and a little less does not",
  async (direction) => {
    for (const part of [pin, slab, { ...slab, sizeMm: [60, 1, 1] }]) {
      const scenario = { parts: [part], machine: smallMachine({ direction }) };
      const dose = leastDose((await start(scenario)).plan);
      expect((await build({ ...scenario, dose }, 20)).truth()).toEqual([]);
      expect(eventsOf(await build({ ...scenario, dose: dose - 0.02 }, 20), "short-feed")).toHaveLength(1);
    }
  },
);

test("a short feed that lasts digs a pit, whose walls stand at the angle of repose", async () => {
  const faults = [{ kind: "short-feed", fromLayer: 1, dose: 0.6 }];
  const simulation = await build({ parts: [{ ...block, at: [16, 40] }], faults }, 60);
  const { heightUm } = simulation.surface;
  const lane = heightUm.subarray(10 * 240, 11 * 240);
  const slopes = lane.subarray(1).map((um, at) => (Math.atan((lane[at] - um) / 333.3) * 180) / Math.PI);
  expect(lane.at(-1)).toBeCloseTo(-60 * 40, 0);
  expect(Math.max(...slopes)).toBeLessThan(34.1);
  expect(slopes.filter((deg) => deg > 15).length).toBeGreaterThan(8);
  expect(markOf(simulation, "short-feed").walls).toBeDefined();
});

test("a pit that is given a depth is there at once, and fills when the dose is raised", async () => {
  const faults = [{ kind: "short-feed", fromLayer: 1, dose: 0.5, depthMm: 1 }];
  const simulation = await build({ faults, actions: [{ layer: 3, action: "set-dose", dose: 5 }] }, 1);
  expect(simulation.surface.heightUm.reduce((a, b) => Math.min(a, b))).toBeLessThan(-900);
  expect(eventsOf(buildTo(simulation, 12), "short-feed")[0].lastLayer).toBeLessThan(9);
});

const nearAndFar = [
  { ...block, at: [16, 40] },
  { ...block, id: 2, at: [66, 15] },
];

test("metal is missing from the finished part until the spare powder has filled the hollow", async () => {
  const simulation = await build({ parts: nearAndFar, faults: [shortFeed] }, 40);
  expect(eventsOf(simulation, "short-feed")).toMatchObject([
    { cause: "scripted", firstLayer: 10, lastLayer: 25 },
  ]);
  expect(statesOf(simulation)).toEqual(["sound", "flawed"]);
  expect(simulation.parts()[1].missingMm3).toBeCloseTo(20 * 16 * 0.04 * 12, -1.5);
});

test("a recording names this release, and one from another release gets a note", async () => {
  const saved = (await start({})).recording();
  expect(saved.version).toBe(BEDTWIN_VERSION);
  expect((await start(saved)).plan.notes).toEqual([]);
  expect((await start({ ...saved, version: "0.0.1" })).plan.notes).toEqual([
    expect.stringContaining("0.0.1"),
  ]);
});

test("recoating again saves that part", async () => {
  const simulation = buildTo(await start({ parts: nearAndFar, faults: [shortFeed] }), 40, (running) => {
    if (running.surface.phase === "recoat" && markOf(running, "short-feed")) running.recoat();
  });
  expect(statesOf(simulation)).toEqual(["sound", "sound"]);
  expect(simulation.parts()[1].missingMm3).toBe(0);
});

test("raising the dose ends a short feed, and lowering it starts one", async () => {
  const actions = [
    { layer: 11, action: "set-dose", dose: 5 },
    { layer: 25, action: "set-dose", dose: 0.7 },
  ];
  expect(eventsOf(await build({ faults: [shortFeed], actions }, 30), "short-feed")).toMatchObject([
    { cause: "scripted", firstLayer: 10, lastLayer: 12 },
    { cause: "low-dose", firstLayer: 26, lastLayer: 30 },
  ]);
});
