import { countPixels, paintSpans, SUPPORT, toSpans } from "@bedtwin/scene";
import fc from "fast-check";
import { expect, test } from "vitest";
import { farthestApart } from "../../scene/src/masks/distance.ts";
import { Alignment } from "../src/measure/parts/alignment.ts";
import { build, frames } from "./drawn-build.ts";

const CORNERS = [
  [20, 20],
  [250, 20],
  [20, 190],
  [250, 190],
];
const squares = CORNERS.map((corner, at) => [...corner, 30, 30, at + 1]);
const shown = (shiftOf) =>
  CORNERS.map(([left, top], at) => [
    left + shiftOf(left, top, at)[0],
    top + shiftOf(left, top, at)[1],
    30,
    30,
  ]);
const kinds = (results) => new Set(results.flatMap(({ incidents }) => incidents.map(({ kind }) => kind)));

test("a stretch is learned, and only the outline's deviation is reported after it", async () => {
  const { expose } = build();
  const stretched = shown((left, top) => [left < 100 ? -2 : 2, top < 100 ? -1 : 2]);
  const { parts } = (await frames(3, () => expose(stretched, squares))).at(-1);
  expect(Math.min(...parts.map((part) => part.centroidDistanceMm))).toBeGreaterThan(0.7);
  expect(Math.max(...parts.map((part) => part.outlineDeviationMm))).toBeLessThan(0.5);
});

test("a lattice is aligned from a few bands of it", async () => {
  const pins = Array.from({ length: 14 * 17 }, (_, at) => [
    16 + 16 * (at % 17),
    8 + 16 * Math.floor(at / 17),
    8,
    9,
  ]);
  const { expose } = build();
  const metal = pins.map(([left, top, ...size]) => [left + 2, top - 1, ...size]);
  const results = await frames(2, () =>
    expose(
      metal,
      pins.map((pin) => [...pin, 1]),
    ),
  );
  expect(results.map(({ parts }) => parts[0].outlineDeviationMm)).toEqual([
    expect.closeTo(Math.sqrt(5) / 3),
    0,
  ]);
});

test("no more than 1 mm is learned away", async () => {
  const { expose } = build();
  const results = await frames(12, () =>
    expose(
      shown(() => [5, 0]),
      squares,
    ),
  );
  expect(results.at(-1).parts.map((part) => part.outlineDeviationMm)).toEqual(
    Array(4).fill(expect.closeTo(2 / 3)),
  );
});

test("a bumped camera is one alarm and blames no part, but a part that then moves is still found", async () => {
  const { expose } = build();
  const look = (count, shiftOf) => frames(count, () => expose(shown(shiftOf), squares));
  await look(3, () => [0, 0]);
  const bumped = await look(5, () => [12, -7]);
  expect(kinds(bumped)).toEqual(new Set(["camera-moved"]));
  expect(bumped.flatMap(({ notify }) => notify)).toMatchObject([{ id: 1 }]);
  expect(bumped[0]).toMatchObject({ action: "alarm", reason: expect.stringContaining("4.6 mm") });
  const [moved] = await look(1, (left, top, at) => [at === 2 ? 20 : 12, -7]);
  expect(moved.defects).toMatchObject([{ kind: "deviation", parts: [3] }]);
  expect(kinds(await look(2, () => [0, 0]))).toEqual(new Set());
});

test("a bump that ends is over, though one of two parts has drifted meanwhile", async () => {
  const { expose } = build();
  const results = await frames(30, (at) => {
    const [bump, drift] = [at >= 20 && at < 25 ? 9 : 0, Math.max(0, Math.round((at - 12) / 2))];
    const metal = shown((left, top, part) => [bump + (part === 1 ? drift : 0), bump ? -5 : 0]);
    return expose(metal.slice(0, 2), squares.slice(0, 2));
  });
  expect(kinds(results.slice(20, 25))).toContain("camera-moved");
  for (const result of results.slice(25))
    expect(result.incidents).toMatchObject([{ kind: "deviation", parts: [2] }]);
});

test("a bump is found though a support passes for metal", async () => {
  const { expose } = build();
  const support = [120, 100, 40, 40];
  const look = (right) =>
    expose(
      [...shown(() => [right, 0]), [support[0] + right, ...support.slice(1)]],
      [...squares, [...support, SUPPORT | 1]],
    );
  await frames(3, () => look(0));
  expect(kinds([await look(4)])).toEqual(new Set(["camera-moved"]));
});

test.each([
  ["one part of four jumps", squares, shown((left, top, at) => [at === 0 ? 12 : 0, 0])],
  ["all parts jump their own ways", squares, shown((left, top, at) => [at % 3 ? 12 : -12, 0])],
  ["the only part jumps", squares.slice(0, 1), shown(() => [12, 0]).slice(0, 1)],
])("it is a deviation, and no bump, when %s", async (_, plan, metal) => {
  const { expose } = build();
  await frames(3, () =>
    expose(
      plan.map((box) => box.slice(0, 4)),
      plan,
    ),
  );
  expect(kinds([await expose(metal, plan)])).toEqual(new Set(["deviation"]));
});

const SIDE = 24;
const small = { width: SIDE, height: SIDE, mmPerPx: 1 };
const pixels = fc.uniqueArray(fc.nat(SIDE * SIDE - 1), { minLength: 1, maxLength: 300, size: "max" });
const maskOf = (set) =>
  toSpans(
    Uint8Array.from({ length: SIDE * SIDE }, (_, at) => Number(set.includes(at))),
    SIDE,
  );

test("the distance between two masks is that of a search of all pairs", () => {
  const apart = (a, b) => Math.hypot((a % SIDE) - (b % SIDE), Math.floor(a / SIDE) - Math.floor(b / SIDE));
  const from = (some, others) => Math.max(...some.map((a) => Math.min(...others.map((b) => apart(a, b)))));
  const property = fc.property(pixels, pixels, (a, b) => {
    expect(farthestApart(maskOf(a), maskOf(b), small)).toBeCloseTo(Math.max(from(a, b), from(b, a)));
  });
  fc.assert(property, { seed: 5 });
});

test("an aligned mask is a sound one", () => {
  const terms = fc.array(fc.double({ min: -3, max: 3, noNaN: true }), { minLength: 6, maxLength: 6 });
  const property = fc.property(pixels, terms, (set, displacement) => {
    const moved = new Alignment(small, displacement).apply(maskOf(set));
    const painted = paintSpans(moved, new Uint8Array(SIDE * SIDE), SIDE);
    expect(moved).toEqual(toSpans(painted, SIDE));
    expect(countPixels(moved)).toBeLessThanOrEqual(4 * set.length);
  });
  fc.assert(property, { seed: 5 });
});
