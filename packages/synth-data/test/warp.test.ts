import { measureSpans } from "@bedtwin/scene";
import { describe, expect, test } from "vitest";
import { block, build, buildTo, eventsOf, markOf, smallMachine, start, statesOf } from "./builds.ts";

const bracket = (reachMm, more = {}) => ({
  shape: "profile",
  pointsMm: [
    [0, 0],
    [10, 0],
    [10, 2],
    [10 + reachMm, 2],
    [10 + reachMm, 6],
    [0, 6],
  ],
  depthMm: 15,
  ...more,
});

async function highestUm(part, layers = Infinity) {
  let highest = -Infinity;
  buildTo(await start({ parts: [part] }), layers, ({ surface }) => {
    if (surface.phase !== "exposure") return;
    surface.heightUm.forEach((um, index) => surface.material[index] && (highest = Math.max(highest, um)));
  });
  return highest;
}

describe("with no fault in the scenario", () => {
  test("a bracket without supports fails", async () => {
    const simulation = await build({ parts: [bracket(15, { supports: "none" })] });
    expect(eventsOf(simulation, "warp")[0]).toMatchObject({ cause: "overhang", firstLayer: 51 });
    expect(eventsOf(simulation, "debris")[0].cause).toBe("collision");
    expect(statesOf(simulation)).toEqual(["damaged"]);
  });

  test("the same bracket with supports does not", async () => {
    const simulation = await build({ parts: [bracket(15)] });
    expect(simulation.truth()).toEqual([]);
    expect([simulation.outcome, ...statesOf(simulation)]).toEqual(["completed", "sound"]);
  });

  test("more energy lifts an overhang further", async () => {
    const usual = await highestUm(bracket(4, { supports: "none" }));
    expect(usual).toBeGreaterThan(0);
    expect(await highestUm(bracket(4, { supports: "none", energy: 1.4 }))).toBeGreaterThan(usual + 30);
  });

  test("a 45° slope carries itself and a 15° slope does not", async () => {
    const cone = (topDiameterMm) => [
      { shape: "cylinder", diameterMm: 10, topDiameterMm, heightMm: 6, supports: "none" },
    ];
    expect((await build({ parts: cone(22) })).truth()).toEqual([]);
    expect(eventsOf(await build({ parts: cone(55) }), "super-elevation")).not.toEqual([]);
  });

  test("the blade bends a thin wall across its stroke, and neither one along it nor a thick one", async () => {
    const wall = (thicknessMm, rotateDeg) => [{ shape: "box", sizeMm: [40, thicknessMm, 30], rotateDeg }];
    const across = await build({ parts: wall(1, 90), layerUm: 100 });
    expect(eventsOf(across, "warp")[0].cause).toBe("thin-wall");
    expect(eventsOf(across, "deviation").map((event) => event.cause)).toContain("collision");
    expect((await build({ parts: wall(1, 0), layerUm: 100 })).truth()).toEqual([]);
    expect((await build({ parts: wall(4, 90), layerUm: 100 })).truth()).toEqual([]);
  });

  test("it bends a tall pin downstream", async () => {
    const pin = await build(
      { parts: [{ shape: "cylinder", diameterMm: 1, heightMm: 60, at: [30, 40] }] },
      700,
    );
    expect(statesOf(pin)).toEqual(["damaged"]);
    expect(measureSpans(pin.labels().melted, pin.plan.grid).centroid[0]).toBeGreaterThan(36);
  });

  test("a long bar's ends peel from its supports, and further as it grows", async () => {
    const machine = { ...smallMachine(), bedMm: [220, 220, 100], gridPx: 220 };
    const parts = [{ shape: "box", sizeMm: [200, 20, 15], raiseMm: 5 }];
    const bar = await start({ machine, parts, layerUm: 100 });
    const tops = [120, 160, 180, 200].map((layer) => {
      const { heightUm } = buildTo(bar, layer).surface;
      return { end: heightUm[110 * 220 + 11], middle: heightUm[110 * 220 + 110] };
    });
    expect(eventsOf(bar, "warp")).toMatchObject([{ cause: "support-peel", lastLayer: 200 }]);
    for (let at = 1; at < tops.length; at++) expect(tops[at].end).toBeGreaterThan(tops[at - 1].end + 20);
    expect(tops[3].middle).toBeLessThan(0);
  });
});

const warp = { kind: "warp", part: 1, fromLayer: 10, umPerLayer: 4, towardsDeg: 0 };
const firstLayers = (simulation, ...kinds) => kinds.map((kind) => eventsOf(simulation, kind)[0]?.firstLayer);

test("a scripted warp shows, nicks a soft blade at 100 µm, is hit before 300 µm and jams the machine", async () => {
  const simulation = await build({ faults: [warp] });
  const standsUm = (layer) => (layer - 10) * 4 - 40 / 0.6;
  const [shows, nicks, hits] = firstLayers(simulation, "super-elevation", "streak", "collision").map(
    standsUm,
  );
  expect(Math.abs(shows)).toBeLessThan(16);
  expect(Math.abs(nicks - 100)).toBeLessThan(5);
  expect(hits).toBeGreaterThan(200);
  expect(hits).toBeLessThanOrEqual(300);
  expect(eventsOf(simulation, "debris")[0].at[0]).toBeGreaterThan(40);
  expect(simulation.outcome).toBe("crashed");
});

test("a hard blade is jolted and never nicked", async () => {
  const simulation = await build({ machine: smallMachine({ blade: "hard" }), faults: [warp] });
  const [shows, jolts, hits] = firstLayers(simulation, "super-elevation", "hopping", "collision");
  expect(shows).toBeLessThan(jolts);
  expect(jolts).toBeLessThan(hits);
  expect(eventsOf(simulation, "streak").map((event) => event.cause)).toEqual(["collision"]);
});

describe("excluding a lifting part", () => {
  const parts = [block, { ...block, id: 2, at: [62, 40] }];
  const exclude = (layer) => ({ layer, action: "exclude-part", part: 1 });

  test("early saves the part behind it", async () => {
    const simulation = await build({ parts, faults: [warp], actions: [exclude(35)] });
    expect([simulation.outcome, ...statesOf(simulation)]).toEqual(["completed", "excluded", "sound"]);
    expect(eventsOf(simulation, "super-elevation")[0].lastLayer).toBeLessThanOrEqual(37);
  });

  test("late leaves a streak through that part until the blade is replaced", async () => {
    const actions = [exclude(70), { layer: 120, action: "replace-blade" }];
    const simulation = await build({ parts, faults: [warp], actions });
    expect(statesOf(simulation)).toEqual(["excluded", "flawed"]);
    expect(eventsOf(simulation, "streak")).toMatchObject([{ cause: "warp", part: 1, lastLayer: 120 }]);
    expect(markOf(simulation, "streak")).toBeUndefined();
  });
});
