import { SURFACE_DEFECTS } from "@bedtwin/scene";
import { expect, test } from "vitest";
import { cellRegions } from "../src/measure/cell-regions.ts";

const SIDE = 60;

/** The kinds found on a bed of 2 mm cells, where each given kind has one score over a box of them. */
function kindsFor(scores, [columns, rows] = [1, 1]) {
  const defects = new Float32Array(SURFACE_DEFECTS.length * SIDE * SIDE);
  for (const [kind, score] of Object.entries(scores)) {
    for (let row = 5; row < 5 + rows; row++) {
      const first = (SURFACE_DEFECTS.indexOf(kind) * SIDE + row) * SIDE + 5;
      defects.fill(score, first, first + columns);
    }
  }
  return cellRegions({ cells: { columns: SIDE, rows: SIDE, cellPx: 8 }, defects }, 0.25).map(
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

test("a speck that is either debris or lifted metal is reported, once", () => {
  expect(kindsFor({ debris: 0.6 })).toEqual([]);
  expect(kindsFor({ debris: 0.6, "super-elevation": 0.6 })).toEqual(["debris"]);
  expect(kindsFor({ debris: 0.6, "super-elevation": 0.95 })).toEqual(["super-elevation"]);
});
