import { Random } from "@bedtwin/synth-data";
import { expect, it } from "vitest";
import { checksOf } from "../src/campaigns/criteria.ts";
import { compareRatios, meanOfRatio, shareOfRuns, total } from "../src/campaigns/ratios.ts";
import { shrink } from "../src/campaigns/search/shrink.ts";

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
  const { build } = await shrink({ build: { layers: 40, scenario }, mistake }, stock, retry);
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
