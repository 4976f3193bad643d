import { countPixels, outline, toSpans } from "@bedtwin/scene";
import fc from "fast-check";
import { expect, test } from "vitest";
import { prism } from "../src/page/stack/prism.ts";
import { grid, rectangle } from "./fixture.ts";

function maskOf(isSet) {
  const pixels = Uint8Array.from(
    { length: 200 * 200 },
    (_, at) => +isSet((at % 200) + 0.5, Math.floor(at / 200) + 0.5),
  );
  return toSpans(pixels, 200);
}

/** Whether a point is inside, by the number of sides that a ray from it crosses. */
function holds(polygons, x, y) {
  let inside = false;
  for (const ring of polygons.flat()) {
    for (let at = 0; at < ring.length; at += 2) {
      const [x0, y0, x1, y1] = [0, 1, 2, 3].map((step) => ring[(at + step) % ring.length]);
      if (y0 > y !== y1 > y && x < x0 + ((y - y0) * (x1 - x0)) / (y1 - y0)) inside = !inside;
    }
  }
  return inside;
}

test.each([
  [30, 20],
  [30, 1],
  [1, 1],
])("a rectangle of %i by %i keeps its four corners", (width, height) => {
  expect(outline(rectangle(0, 0, width, height))).toEqual([[[width, 0, 0, 0, 0, height, width, height]]]);
});

test("a tube is a few dozen smooth sides around an open bore, and its top faces up", () => {
  const tube = maskOf((x, y) => Math.abs(Math.hypot(x - 100, y - 100) - 45) < 15);
  const [[outer, bore, ...others], ...more] = outline(tube);
  expect([...others, ...more]).toEqual([]);
  expect(outer.length / 2).toBeLessThan(64);
  for (const [ring, radius] of [
    [outer, 60],
    [bore, 30],
  ]) {
    for (let at = 0; at < ring.length; at += 2)
      expect(Math.abs(Math.hypot(ring[at] - 100, ring[at + 1] - 100) - radius)).toBeLessThan(0.5);
  }

  const { index, attributes } = prism(outline(tube), grid);
  let topMm2 = 0;
  for (let at = 0; at < index.count; at += 3) {
    const [a, b, c] = [0, 1, 2].map((corner) =>
      attributes.position.array.subarray(index.getX(at + corner) * 3),
    );
    topMm2 += ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
  }
  expect(topMm2 / (countPixels(tube) * grid.mmPerPx ** 2)).toBeCloseTo(1, 1);
});

test("the outline of any mask holds its inner pixels, and none that are clear of it", () => {
  const cells = fc.array(fc.boolean(), { minLength: 64, maxLength: 64 });
  fc.assert(
    fc.property(cells, (set) => {
      const polygons = outline(
        maskOf((x, y) => x < 24 && y < 24 && set[Math.floor(y / 3) * 8 + Math.floor(x / 3)]),
      );
      expect(set.map((_, at) => holds(polygons, (at % 8) * 3 + 1.5, (at >> 3) * 3 + 1.5))).toEqual(set);
    }),
    { seed: 1, numRuns: 100 },
  );
});
