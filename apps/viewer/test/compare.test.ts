import { countPixels, SUPPORT, uniteSpans } from "@bedtwin/scene";
import { expect, test } from "vitest";
import { compareMasks, coveredMaterials } from "../src/server/solids/compare-masks.ts";
import { grid, rectangle } from "./fixture.ts";

const block = rectangle(50, 50, 40, 20);

function pixels(reference, observed) {
  const masks = Object.entries(compareMasks(reference, observed, grid));
  return Object.fromEntries(
    masks.map(([material, mask]) => [material, countPixels(mask)]).filter(([, count]) => count),
  );
}

test.each([
  ["moved", rectangle(51, 49, 40, 20)],
  ["swollen", rectangle(49, 49, 42, 22)],
  ["shrunk", rectangle(51, 51, 38, 18)],
])("metal %s by one pixel matches", (_, observed) => {
  expect(pixels(block, observed)).toEqual({ matching: 800 });
});

test("metal moved by three pixels shows at its full size", () => {
  expect(pixels(block, rectangle(53, 50, 40, 20))).toEqual({ matching: 740, missing: 60, extra: 60 });
});

test("a speck on an edge matches, but a pin of that size that is not there is missing", () => {
  const reference = uniteSpans([block, rectangle(10, 10, 3, 3)]);
  expect(pixels(reference, uniteSpans([block, rectangle(90, 55, 3, 3)]))).toEqual({
    matching: 800,
    missing: 9,
  });
});

test("a thin wall that is not there at all is missing", () => {
  expect(pixels(rectangle(10, 10, 1, 30), new Uint16Array())).toEqual({ missing: 30 });
});

test("supports are neither missing when unseen nor extra when seen", () => {
  const reference = uniteSpans([block, rectangle(120, 50, 10, 10, SUPPORT + 1)]);
  expect(pixels(reference, block)).toEqual({ matching: 800, support: 100 });
  expect(pixels(reference, reference)).toEqual({ matching: 800, support: 100 });
});

test("a slope covers the slab below, and a shelf does not", () => {
  expect(coveredMaterials({ matching: block }, { matching: rectangle(52, 50, 38, 20) }, grid)).toEqual([
    "matching",
  ]);
  expect(coveredMaterials({ matching: block }, { matching: rectangle(60, 50, 30, 20) }, grid)).toEqual([]);
});
