import { DIRECTIONS, measureSpans, paintSpans } from "@bedtwin/scene";
import fc from "fast-check";
import { expect, test } from "vitest";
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
    { kind: "streak", fromLayer: 2 },
    { kind: "streak", layers: [4, 5], heightUm: -80 },
    { kind: "hopping", layers: [2, 7] },
    { kind: "warp", fromLayer: 1, umPerLayer: 15 },
  );
  const builds = fc.record({
    seed: fc.nat(),
    dose: fc.constantFrom(0.5, 0.9, 1, 1.5),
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

test("a dose of 1 is just enough", async () => {
  const simulation = await build({ dose: 1 }, 30);
  expect(simulation.truth()).toEqual([]);
  expect(simulation.powder.overflowMm3).toBeCloseTo(0, 3);
});

const nearAndFar = [
  { ...block, at: [16, 40] },
  { ...block, id: 2, at: [66, 15] },
];

test("metal that got no powder is missing from the finished part", async () => {
  const simulation = await build({ parts: nearAndFar, faults: [shortFeed] }, 40);
  expect(eventsOf(simulation, "short-feed")).toMatchObject([
    { cause: "scripted", firstLayer: 10, lastLayer: 19 },
  ]);
  expect(statesOf(simulation)).toEqual(["sound", "flawed"]);
  expect(simulation.parts()[1].missingMm3).toBeCloseTo(20 * 16 * 0.04 * 10, 0);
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
    { layer: 11, action: "set-dose", dose: 3 },
    { layer: 25, action: "set-dose", dose: 0.7 },
  ];
  expect(eventsOf(await build({ faults: [shortFeed], actions }, 30), "short-feed")).toMatchObject([
    { cause: "scripted", firstLayer: 10, lastLayer: 11 },
    { cause: "low-dose", firstLayer: 26, lastLayer: 30 },
  ]);
});
