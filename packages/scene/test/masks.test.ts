import fc from "fast-check";
import { expect, test } from "vitest";
import { outlinePx, thickParts, toSpans, transposeImage, transposeSpans } from "../src/index.ts";
import { draw } from "../../monitor/test/drawing.ts";

const grid = { width: 25, height: 42, mmPerPx: 1 };
const { width, height } = grid;
const box = fc.tuple(fc.nat(12), fc.nat(28), fc.nat(12), fc.nat(12), fc.nat(1));
const images = fc
  .array(box, { maxLength: 8 })
  .map((boxes) => draw(new Uint8Array(width * height), width, boxes));

function forAnyMask(check) {
  const property = fc.property(images, (data) => {
    const at = (x, y) => (x >= 0 && x < width && data[y * width + x]) || 0;
    check(toSpans(data, width), at, data);
  });
  fc.assert(property, { seed: 1 });
}

function pixelsOf(columns, rows, value) {
  return Uint8Array.from({ length: columns * rows }, (_, pixel) =>
    value(pixel % columns, Math.floor(pixel / columns)),
  );
}

test("transposing agrees with swapping the pixels", () => {
  forAnyMask((spans, at, data) => {
    const swapped = pixelsOf(height, width, (x, y) => at(y, x));
    expect(transposeImage({ width, height, data })).toEqual({ width: height, height: width, data: swapped });
    expect(transposeSpans(spans)).toEqual(toSpans(swapped, height));
  });
});

test("the outline counts every edge between mask and background", () => {
  forAnyMask((spans, at) => {
    const edges = pixelsOf(
      width,
      height,
      (x, y) => at(x, y) * (4 - at(x - 1, y) - at(x + 1, y) - at(x, y - 1) - at(x, y + 1)),
    );
    expect(outlinePx(spans)).toBe(edges.reduce((sum, count) => sum + count, 0));
  });
});

test("the thick parts are those that a square can reach", () => {
  const square = Array.from({ length: 25 }, (_, cell) => [(cell % 5) - 2, Math.floor(cell / 5) - 2]);
  forAnyMask((spans, at) => {
    const fits = (x, y) => square.every(([dx, dy]) => at(x + dx, y + dy));
    const thick = pixelsOf(width, height, (x, y) => square.some(([dx, dy]) => fits(x + dx, y + dy)));
    expect(thickParts(spans, grid, 2)).toEqual(toSpans(thick, width));
  });
});
