import { SURFACE_DEFECTS } from "@bedtwin/scene";
import { expect, test } from "vitest";
import { cellRegions } from "../src/measure/cell-regions.ts";

const SIDE = 60;

/** The kinds found on a bed of 2 mm cells, where each given kind has one score over a box of them. */
function kindsFor(scores, [columns, rows] = [1, 1], thresholds = undefined, corner = 5) {
  const defects = new Float32Array(SURFACE_DEFECTS.length * SIDE * SIDE);
  for (const [kind, score] of Object.entries(scores)) {
    for (let row = corner; row < corner + rows; row++) {
      const first = (SURFACE_DEFECTS.indexOf(kind) * SIDE + row) * SIDE + corner;
      defects.fill(score, first, first + columns);
    }
  }
  return cellRegions({ cells: { columns: SIDE, rows: SIDE, cellPx: 8 }, defects, thresholds }, 0.25).map(
    ({ kind }) => kind,
  );
}

test.each([
  ["streak", [40, 1], [4, 1]],
  ["hopping", [3, 40], [40, 4]],
  ["short-feed", [10, 10], [2, 2]],
])("%s needs enough cells that are sure", (kind, large, small) => {
  expect(kindsFor({ [kind]: 0.98 }, large)).toEqual([kind]);
  expect(kindsFor({ [kind]: 0.98 }, small)).toEqual([]);
  expect(kindsFor({ [kind]: 0.7 }, large)).toEqual([]);
});

test("one spot that two kinds claim is the likelier of them", () => {
  expect(kindsFor({ debris: 0.97, "super-elevation": 0.92 })).toEqual(["debris"]);
  expect(kindsFor({ debris: 0.92, "super-elevation": 0.97 })).toEqual(["super-elevation"]);
});

test("disturbed powder is an anomaly only where it has no name", () => {
  expect(kindsFor({ anomaly: 0.99, "short-feed": 0.6, debris: 0.5 }, [10, 10])).toEqual(["anomaly"]);
  expect(kindsFor({ anomaly: 0.99, "short-feed": 0.95 }, [10, 10])).toEqual(["short-feed"]);
});

test("a model's own thresholds say how sure it must be", () => {
  const thresholds = (score) => new Float32Array(SURFACE_DEFECTS.length).fill(score);
  expect(kindsFor({ debris: 0.8 }, [1, 1], thresholds(0.75))).toEqual(["debris"]);
  expect(kindsFor({ debris: 0.95 }, [1, 1], thresholds(0.97))).toEqual([]);
});

test("a short feed far from every edge of the bed must be surer", () => {
  const midBed = (score) => kindsFor({ "short-feed": score }, [10, 10], undefined, 25);
  expect([midBed(0.95), midBed(0.995)]).toEqual([[], ["short-feed"]]);
});
