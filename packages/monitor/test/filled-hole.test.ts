import { expect, test } from "vitest";
import { Analyser } from "../src/pipeline/analyser.ts";
import { bedOf, METAL, POWDER, spansOf, thresholdSegmenter } from "./drawing.ts";
import { grid } from "./drawn-build.ts";

const BLOCK = [60, 60, 90, 90];
const HOLE = [90, 90, 30, 30];

/** Marks the whole block as metal, whatever lies in its hole. */
const filling = {
  name: "filling",
  segment: (_, phase) => thresholdSegmenter.segment(bedOf(grid, [BLOCK]), phase),
};

test.each([
  ["powder is no fault", POWDER, []],
  ["metal is a deviation", METAL, ["deviation"]],
])("a planned hole that a model marks as metal, and that holds %s", async (_, grey, kinds) => {
  const { defects } = await new Analyser(filling, { grid, recoatDirection: "+x" }).analyse(
    { layer: 1, phase: "exposure", attempt: 1 },
    bedOf(grid, [BLOCK, [...HOLE, grey]]),
    spansOf(grid, [
      [...BLOCK, 1],
      [...HOLE, 0],
    ]),
  );
  expect(defects.map(({ kind }) => kind)).toEqual(kinds);
});
