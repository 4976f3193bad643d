import { measureSpans, splitSpans, SUPPORT } from "@bedtwin/scene";
import { expect, test } from "vitest";
import { build, buildTo, eventsOf, start, statesOf } from "./builds.ts";

/** Builds a scenario, and gives for each part how far its melted centroid lay from the planned one, by layer. */
async function centroidDistances(name) {
  const distances = {};
  const simulation = buildTo(await start(name), Infinity, (running) => {
    const { plan, surface } = running;
    if (surface.phase !== "exposure") return;
    const planned = splitSpans(plan.reference(surface.layer));
    for (const [id, spans] of splitSpans(running.labels().melted)) {
      if (id & SUPPORT) continue;
      const [a, b] = [spans, planned.get(id)].map((mask) => measureSpans(mask, plan.grid).centroid);
      (distances[id] ??= new Map()).set(surface.layer, Math.hypot(a[0] - b[0], a[1] - b[1]));
    }
  });
  return { simulation, distances };
}

test("healthy: nothing happens", async () => {
  const simulation = await build("healthy");
  expect(simulation.truth()).toEqual([]);
  expect(statesOf(simulation)).toEqual(["sound", "sound", "sound", "sound"]);
});

test("triangle: the part moves a pixel in each of 100 layers and keeps its area", async () => {
  const { simulation, distances } = await centroidDistances("triangle");
  expect(distances[1].size).toBe(100);
  for (const [layer, mm] of distances[1]) expect(mm * 3).toBeCloseTo(layer - 1, 3);
  expect(simulation.parts()[0].missingMm3).toBeCloseTo(0);
});

test("three-parts: part 6 is hit near 25.1 mm and excluded, and the double cone deforms", async () => {
  const { simulation, distances } = await centroidDistances("three-parts");
  const heightMm = (layer) => layer * 0.03;
  expect(simulation.scenario.faults).toEqual([]);
  expect(simulation).toMatchObject({ outcome: "completed", layersBuilt: 3459 });
  expect(Object.keys(distances)).toEqual(["2", "4", "6"]);
  for (const id of [2, 4, 6]) expect(heightMm(Math.min(...distances[id].keys()))).toBeCloseTo(5, 1);

  const [hit, ...others] = eventsOf(simulation, "collision");
  expect([hit.part, others]).toEqual([6, []]);
  expect(Math.abs(heightMm(hit.firstLayer) - 25.1)).toBeLessThan(0.15);
  expect(eventsOf(simulation, "warp")[0]).toMatchObject({ part: 6, cause: "thin-wall" });
  expect(distances[6].get(hit.firstLayer) - distances[6].get(hit.firstLayer - 1)).toBeGreaterThan(5);
  expect(statesOf(simulation)).toEqual(["flawed", "sound", "excluded"]);
  expect(Math.max(...distances[2].values(), ...distances[4].values())).toBeLessThan(1.5);

  const [deformed] = eventsOf(simulation, "deviation", 2);
  expect(Math.abs(heightMm(deformed.firstLayer) - 30)).toBeLessThan(3);
  expect(Math.abs(heightMm(deformed.lastLayer) - 96)).toBeLessThan(1);
});

test("super-elevation-stop: a lifted part streaks and jolts the blade, and the build stops at layer 59", async () => {
  const simulation = await build("super-elevation-stop");
  expect(simulation.plan.grid).toMatchObject({ width: 1400, height: 1400 });
  expect(simulation).toMatchObject({ outcome: "crashed", surface: { layer: 59 } });
  for (const kind of ["super-elevation", "streak", "hopping"]) {
    expect(eventsOf(simulation, kind, 1)[0].firstLayer).toBeLessThanOrEqual(58);
    expect(eventsOf(simulation, kind, 1)[0].lastLayer).toBe(59);
  }
});

test("short-feed-gap: layers 648 to 657 of 1,402 are short on the right, which leaves a gap in the part", async () => {
  const simulation = await build("short-feed-gap");
  expect(simulation).toMatchObject({ outcome: "completed", layersBuilt: 1402 });
  expect(simulation.truth()).toMatchObject([
    { kind: "short-feed", firstLayer: 648, lastLayer: 657 },
    { kind: "deviation", cause: "short-feed", firstLayer: 648, lastLayer: 657, part: 1 },
  ]);
  expect(simulation.truth()[0].box[0][0]).toBeGreaterThan(125);
  expect(statesOf(simulation)).toEqual(["flawed", "sound"]);
  expect(simulation.parts()[0].missingMm3).toBeGreaterThan(100);
});
