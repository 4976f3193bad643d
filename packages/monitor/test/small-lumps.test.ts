import { SURFACE_DEFECTS } from "@bedtwin/scene";
import { expect, test } from "vitest";
import { withSmallLumps } from "../src/segment/small-lumps.ts";
import { draw } from "./drawing.ts";

const SIDE = 64;
const blind = withSmallLumps({
  name: "blind",
  segment: async () => ({
    metal: new Uint16Array(),
    cells: { columns: 8, rows: 8, cellPx: 8 },
    defects: new Float32Array(SURFACE_DEFECTS.length * 64),
  }),
});

async function scored(boxes, phase = "recoat") {
  const data = draw(new Uint8Array(SIDE * SIDE).fill(120), SIDE, boxes);
  const { defects } = await blind.segment({ width: SIDE, height: SIDE, data }, phase);
  return [...defects.keys()].filter((at) => defects[at] > 0).map((at) => [SURFACE_DEFECTS[at >> 6], at % 64]);
}

test.each([
  [18, 26],
  [19, 26],
  [18, 27],
  [19, 27],
])("a dark square of two pixels at %i, %i is debris", async (x, y) => {
  expect(await scored([[x, y, 2, 2, 35]])).toEqual([["debris", 3 * 8 + 2]]);
});

test("a dead pixel, a faint spot, a line and spatter after exposure are not", async () => {
  expect(
    await scored([
      [18, 26, 1, 1, 0],
      [40, 40, 2, 2, 95],
      [50, 0, 2, SIDE, 60],
    ]),
  ).toEqual([]);
  expect(await scored([[18, 26, 2, 2, 35]], "exposure")).toEqual([]);
});

test("a slighter spot is a lump on fine powder, and a coarse grain among others", async () => {
  const slight = [18, 26, 2, 2, 70];
  const grains = [10, 30, 50].map((left) => [left, 50, 2, 2, 95]);
  expect(await scored([slight])).toEqual([["debris", 3 * 8 + 2]]);
  expect(await scored([slight, ...grains])).toEqual([]);
});
