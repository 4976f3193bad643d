import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import {
  meanInterval,
  pairedDifference,
  pairedHits,
  pooledRatio,
  proportion,
} from "../src/statistics/index.ts";

const near = (values) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, expect.closeTo(value, 5)]));

// The expected figures are SciPy's.
test("intervals and paired tests give known answers", () => {
  expect(proportion(7, 20)).toEqual(near({ value: 0.35, low: 0.153909, high: 0.592189 }));
  expect(proportion(0, 10)).toEqual(near({ value: 0, low: 0, high: 0.308497 }));
  expect(meanInterval([1, 2, 4, 9])).toEqual(near({ value: 4, low: -1.663205, high: 9.663205 }));
  expect(pairedDifference([1, 2, 4, 9], [0, 0, 0, 0]).p).toBeCloseTo(0.110162, 5);
  const [a, b] = ["1111111110110", "0000000001110"].map((text) => [...text].map((digit) => digit === "1"));
  expect(pairedHits(a, b)).toEqual(near({ onlyA: 9, onlyB: 1, p: 0.021484 }));
});

test("no data gives no estimate, and no difference no evidence", () => {
  expect([proportion(0, 0), pooledRatio([]), meanInterval([1]), pairedDifference([1], [2])]).toEqual(
    Array(4).fill(undefined),
  );
  expect(pairedHits([true, false], [true, false]).p).toBe(1);
  expect(pairedDifference([1, 2], [1, 2]).p).toBe(1);
  expect(pairedDifference([2, 3, 4], [1, 2, 3]).p).toBe(0.25);
});

test("a pooled ratio covers the truth when whole builds go well or badly, as a plain proportion does not", () => {
  const random = seedrandom("builds");
  const covers = ({ low, high }) => low <= 0.8 && high >= 0.8;
  const studies = Array.from({ length: 400 }, () =>
    Array.from({ length: 30 }, () => ({ count: random() < 0.75 ? 50 : 10, of: 50 })),
  );
  const plain = studies.map((builds) =>
    proportion(
      builds.reduce((sum, { count }) => sum + count, 0),
      1500,
    ),
  );
  expect(studies.map(pooledRatio).filter(covers).length / 400).toBeGreaterThan(0.93);
  expect(plain.filter(covers).length / 400).toBeLessThan(0.5);
});
