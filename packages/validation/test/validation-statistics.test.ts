import { Random } from "@bedtwin/synth-data";
import { expect, it } from "vitest";
import { newFalseAlarms, newlyMissed } from "../src/campaigns/comparison/new-mistakes.ts";
import { regressionOf } from "../src/campaigns/comparison/regression.ts";
import { checksOf } from "../src/campaigns/criteria.ts";
import { compareRatios, meanOfRatio, shareOfRuns, total } from "../src/campaigns/ratios.ts";
import { shrinkFailingBuild } from "../src/campaigns/search/shrink.ts";
import { signFlipTest } from "../src/statistics/index.ts";

const times = (length, make) => Array.from({ length }, (_, at) => make(at));

it("covers the true mean 95% of the time, although a build's values are alike", () => {
  const random = new Random(1, "coverage");
  const build = () => {
    const level = random.normal();
    return total(times(random.integer(5, 40), () => 3 + level + 0.2 * random.normal()));
  };
  const covered = times(1000, () => meanOfRatio(times(25, build))).filter(
    ({ low, high }) => low < 3 && 3 < high,
  );
  expect(covered.length).toBeGreaterThan(925);
  expect(covered.length).toBeLessThan(975);
});

it("takes five flawless builds of 100 layers for five trials", () => {
  expect(shareOfRuns(times(5, () => ({ count: 100, of: 100 }))).low).toBeCloseTo(0.025 ** (1 / 5), 6);
});

it("is McNemar's test where each build gives a yes or no", () => {
  const pairs = times(20, (at) => [1, at < 6 ? 0 : 1].map((count) => ({ count, of: 1 })));
  expect(compareRatios(pairs, true)).toMatchObject({
    test: "McNemar",
    p: expect.closeTo(2 / 64, 9),
    difference: { value: expect.closeTo(0.3, 9) },
  });
});

it("does not call a difference in four builds of a hundred significant", () => {
  const pairs = (differing) =>
    times(100, (at) => [at < differing ? 30 : 0, 0].map((count) => ({ count, of: 50 })));
  expect(compareRatios(pairs(4), false).p).toBe(0.125);
  expect(compareRatios(pairs(12), false).p).toBeLessThan(0.001);
  expect(compareRatios(pairs(0), false).p).toBe(1);
});

it("calls one of two like monitors worse at most one time in twenty, over all measures", () => {
  const random = new Random(1, "alike");
  const ps = times(1000, () => Math.min(...signFlipTest(times(4, () => times(7, () => random.normal())))));
  expect(ps.filter((p) => p < 0.05).length).toSatisfy((count) => count > 25 && count < 65);
  expect(signFlipTest([times(40, (at) => (at % 4 > 0 ? 1 : -1))])[0]).toBeCloseTo(0.0011, 2);
});

const box = [
  [0, 0],
  [4, 4],
];
const buildOf = (caughtLayer, misjudged = []) => ({
  faults: [
    {
      kind: "debris",
      box,
      peakMm: 4,
      firstLayer: 4,
      lastLayer: 4,
      firstVisibleLayer: 4,
      caughtLayer,
      alarmed: caughtLayer !== null,
    },
  ],
  collisions: [],
  misjudged,
  layers: 10,
  falseAlarmLayers: 0,
  falsePauseLayers: 0,
});

it.each([
  [10, 5, 0, "worse"],
  [10, 4, 0, "too-small"],
  [10, 5, 3, "not-worse"],
  [10, 0, 8, "not-worse"],
  [4, 0, 0, "too-small"],
])("of %i builds, a fault lost in %i and gained in %i is %s", (builds, lost, gained, verdict) => {
  const pairs = times(builds, (at) =>
    [at < lost ? null : 4, at >= builds - gained ? null : 4].map((layer) => buildOf(layer)),
  );
  expect(regressionOf({ pass: [] }, pairs).verdict).toBe(verdict);
});

it("lists only the mistakes that the other monitor did not make", () => {
  expect([4, null].map((other) => newlyMissed(buildOf(null), buildOf(other)).length)).toEqual([1, 0]);
  const run = (type, layer) => ({ type, layer, lastLayer: layer, finding: { kind: "streak", box } });
  const own = buildOf(4, [
    run("false-alarm", 2),
    run("false-pause", 5),
    run("false-alarm", 8),
    run("false-finding", 9),
  ]);
  const other = buildOf(4, [run("false-alarm", 2), run("false-alarm", 5)]);
  expect(newFalseAlarms(own, other).map(({ layer }) => layer)).toEqual([5, 8]);
});

it.each([
  [{ measure: "incidentRecall", min: 0.95 }, true],
  [{ measure: "incidentRecall", min: 0.95, confident: true }, false],
  [{ measure: "incidentRecall", min: 0.85, confident: true }, true],
  [{ measure: "incidentRecall", min: 0.95, leastTrials: 41 }, false],
  [{ measure: "incidentRecall", min: 0.95, kind: "streak" }, false],
  [{ measure: "delayLayers", max: 1 }, true],
  [{ measure: "delayLayers", below: 1 }, false],
  [{ measure: "a9095Mm", kind: "debris", max: 29 }, true],
  [{ measure: "a9095Mm", kind: "debris", max: 28 }, false],
])("judges %j on 40 lumps of 1 to 40 mm, each found a layer late", (criterion, passed) => {
  const builds = times(40, (at) => ({
    isUndisturbed: true,
    setting: { machine: "m" },
    faults: [{ kind: "debris", sizeMm: at + 1, firstLayer: 4, firstVisibleLayer: 4, caughtLayer: 5 }],
  }));
  const [finishing, check] = checksOf({ pass: [{ leastTrials: 1, ...criterion }] }, builds);
  expect([finishing.passed, check.passed]).toEqual([true, passed]);
});

it("shrinks a build to what its mistake needs", async () => {
  const stock = { look: { powder: "stock", light: "stock" } };
  const scenario = {
    machine: { look: { powder: "coarse", light: "dim" } },
    faults: times(7, (at) => ({ at })),
    parts: times(5, (id) => ({ id })),
    link: [{}],
  };
  const mistake = { type: "missed", layer: 6 };
  const retry = async (build) => {
    const { faults, parts, machine } = build.scenario;
    const remains =
      faults.some(({ at }) => at === 5) && parts.some(({ id }) => id === 2) && machine.look.light === "dim";
    return remains ? { build, mistake } : undefined;
  };
  const { build } = await shrinkFailingBuild({ build: { layers: 40, scenario }, mistake }, stock, retry);
  expect(build).toEqual({
    layers: 8,
    scenario: {
      machine: { look: { powder: "stock", light: "dim" } },
      faults: [{ at: 5 }],
      parts: [{ id: 2 }],
      link: [],
    },
  });
});
