import { createHash } from "node:crypto";
import { DIRECTIONS, measureSpans } from "@bedtwin/scene";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Material } from "../src/index.ts";
import { block, build, buildTo, eventsOf, markOf, smallMachine, start } from "./builds.ts";

/** A digest of each moment's frames, labels and heights. */
async function digests(scenario, layers) {
  const moments = [];
  buildTo(await start(scenario), layers, (simulation) => {
    const hash = createHash("sha1").update(simulation.surface.heightUm).update(simulation.labels().melted);
    for (const { image } of simulation.photograph()) hash.update(image.data);
    moments.push(hash.digest("hex"));
  });
  return moments;
}

const low = [{ ...block, sizeMm: [20, 16, 0.6] }];
const seeds = fc.oneof(fc.constant(0), fc.nat());

test("one seed gives the same bytes, and another gives others", async () => {
  await fc.assert(
    fc.asyncProperty(seeds, async (seed) => {
      const scenario = { seed, parts: low, faults: [{ kind: "random", count: 4 }] };
      const moments = await digests(scenario, 12);
      expect(await digests(scenario, 12)).toEqual(moments);
      expect(await digests({ ...scenario, seed: seed + 1 }, 1)).not.toContain(moments[0]);
    }),
    { seed: 5, numRuns: 6 },
  );
});

test("one more fault changes nothing before it starts", async () => {
  const kinds = fc.constantFrom("short-feed", "streak", "hopping", "debris", "warp", "drift", "spatter");
  await fc.assert(
    fc.asyncProperty(seeds, kinds, fc.integer({ min: 2, max: 8 }), async (seed, kind, fromLayer) => {
      const faults = [{ kind: "random", count: 2 }, { kind: "streak" }];
      const before = await digests({ seed, parts: low, faults }, 15);
      const after = await digests({ seed, parts: low, faults: [{ kind, fromLayer }, ...faults] }, 15);
      expect(after.slice(0, 2 * (fromLayer - 1))).toEqual(before.slice(0, 2 * (fromLayer - 1)));
      expect(after).not.toEqual(before);
    }),
    { seed: 8, numRuns: 14 },
  );
});

test("whatever the faults, all that is not level clean powder is listed as disturbed", async () => {
  const builds = fc.record({
    seed: seeds,
    machine: fc
      .tuple(fc.constantFrom(...DIRECTIONS), fc.constantFrom(...DIRECTIONS))
      .map(([direction, gasFlow]) => smallMachine({ direction }, gasFlow)),
  });
  await fc.assert(
    fc.asyncProperty(builds, async (scenario) => {
      const faults = [
        { kind: "random", count: 6 },
        { kind: "warp", fromLayer: 4, umPerLayer: 40 },
      ];
      buildTo(await start({ ...scenario, parts: low, faults }), 15, ({ surface }) => {
        const { heightUm, material, soot, disturbed, grid } = surface;
        const odd = Uint8Array.from(material, (kind, index) =>
          Number(kind !== 0 || soot[index] !== 0 || heightUm[index] !== 0),
        );
        for (let at = 0; at < disturbed.length; at += 4) {
          odd.fill(
            0,
            disturbed[at] * grid.width + disturbed[at + 1],
            disturbed[at] * grid.width + disturbed[at + 2],
          );
        }
        expect(odd.indexOf(1)).toBe(-1);
        expect(heightUm.every(Number.isFinite)).toBe(true);
      });
    }),
    { seed: 2, numRuns: 8 },
  );
});

test("truth gives a streak's layers, place and width", async () => {
  const faults = [{ kind: "streak", layers: [3, 6], atMm: 62, widthMm: 2 }];
  const simulation = buildTo(await start({ faults }), 8, (running) => running.photograph());
  expect(simulation.truth()).toMatchObject([
    { kind: "streak", cause: "scripted", firstLayer: 3, lastLayer: 6, firstVisibleLayer: 3, part: null },
  ]);
  expect(simulation.truth()[0].at[1]).toBeCloseTo(62);
  expect(simulation.truth()[0].sizeMm).toBeCloseTo(2);
});

test("a streak too faint to see is in the truth, but not as visible", async () => {
  const faults = [{ kind: "streak", layer: 2, heightUm: 1, atMm: 62 }];
  const simulation = buildTo(await start({ faults }), 3, (running) => running.photograph());
  expect(simulation.truth()).toMatchObject([{ kind: "streak", firstVisibleLayer: null }]);
});

test("debris lies where it was put, its label is its pixels, and another stroke clears it", async () => {
  const simulation = await build({ faults: [{ kind: "debris", layer: 3, at: [60, 20], sizeMm: 4 }] }, 2);
  simulation.recoat();
  const { centroid, areaMm2 } = measureSpans(markOf(simulation, "debris").spans, simulation.plan.grid);
  expect(Math.hypot(centroid[0] - 60, centroid[1] - 20)).toBeLessThan(0.3);
  expect(Math.abs(areaMm2 - Math.PI * 4)).toBeLessThan(1);
  expect(simulation.surface.material.filter((kind) => kind === Material.debris).length / 9).toBeCloseTo(
    areaMm2,
  );
  simulation.recoat();
  expect(simulation.surface).toMatchObject({ layer: 3, attempt: 2, marks: [] });
});

test.each([
  ["-y", 1, -1],
  ["+x", 0, 1],
])("with the gas blowing %s, spatter lands downwind", async (gasFlow, axis, sign) => {
  const faults = [{ kind: "spatter", layer: 2, sizeMm: 10 }];
  const simulation = await build({ machine: smallMachine({}, gasFlow), faults }, 2);
  const downwindMm = (point) => sign * (point[axis] - block.at[axis]);
  expect(downwindMm(eventsOf(simulation, "spatter")[0].at)).toBeGreaterThan(10);
  const { specks } = simulation.surface;
  expect(specks.reduce((sum, { at }) => sum + downwindMm(at), 0) / specks.length).toBeGreaterThan(5);
});

test("an abort ends the build", async () => {
  const simulation = await build({ actions: [{ layer: 5, action: "abort" }] });
  expect(simulation).toMatchObject({ outcome: "stopped", layersBuilt: 4 });
  expect(() => simulation.recoat()).toThrow(/already ended/);
});

test("faults that cannot happen are refused", async () => {
  await expect(start({ faults: [{ kind: "streak", atMm: 140 }] })).rejects.toThrow(
    /atMm of 140 mm is off the plate/,
  );
  await expect(start({ faults: [{ kind: "debris", layer: 3, fromLayer: 4 }] })).rejects.toThrow(
    /only one of/,
  );
});
