import { countPixels, toSpans } from "@bedtwin/scene";
import { expect, test } from "vitest";
import { findChamber } from "../src/rectify/find-chamber.ts";
import { ignoreChamber } from "../src/segment/ignore-chamber.ts";

const [WIDTH, HEIGHT] = [640, 512];

/** Powder under light that falls by a third across the frame, times whatever `gain` says. */
function frame(gain) {
  const data = new Uint8Array(WIDTH * HEIGHT).map((_, at) => {
    const [x, y] = [at % WIDTH, Math.floor(at / WIDTH)];
    return Math.min(255, (140 - 0.07 * x) * gain(x, y) + ((at * 7919) % 5));
  });
  return { width: WIDTH, height: HEIGHT, data };
}

const at = ({ columns, cells }, x, y) => cells[(y >> 3) * columns + (x >> 3)];
const wall = (x, y) => (x < 70 - 0.08 * y ? 0.15 : y > 440 + 0.04 * x ? 1.6 : 1);
const RAW = frame(wall);

test("a dark slanting wall and a bright floor are found, and little of the powder with them", () => {
  const chamber = findChamber(RAW);
  expect([at(chamber, 55, 20), at(chamber, 20, 400), at(chamber, 100, 455), at(chamber, 600, 475)]).toEqual([
    1, 1, 1, 1,
  ]);
  expect([at(chamber, 95, 20), at(chamber, 60, 400), at(chamber, 100, 410), at(chamber, 630, 5)]).toEqual([
    0, 0, 0, 0,
  ]);
});

test.each([
  ["a wide streak near the edge", (_, y) => (Math.abs(y - 60) < 8 ? 0.82 : 1)],
  ["a straight short feed", (x) => (x > 540 ? 0.85 : 1)],
  ["a row of large parts", (x, y) => (y > 20 && y < 100 && x % 128 > 24 ? 1.8 : 1)],
  ["one part right across the bed", (_, y) => (y > 50 && y < 100 ? 1.8 : 1)],
])("%s is not taken for the chamber", (_, gain) => {
  expect(findChamber(frame(gain)).cells.includes(1)).toBe(false);
});

test("what a model finds on the chamber or at the frame's edge is dropped, and the rest is kept", async () => {
  const cells = { columns: WIDTH / 8, rows: HEIGHT / 8, cellPx: 8 };
  // One part, a patch that runs into the wall, and one that runs out of the frame.
  const isMetal = (x, y) =>
    (y >= 100 && y < 120 && ((x >= 300 && x < 330) || (x > 30 && x < 200))) || (x > 600 && y === 300);
  const everything = {
    name: "everything",
    segment: async () => ({
      metal: toSpans(
        new Uint8Array(WIDTH * HEIGHT).map((_, at) => +isMetal(at % WIDTH, Math.floor(at / WIDTH))),
        WIDTH,
      ),
      cells,
      defects: new Float32Array(6 * cells.columns * cells.rows).fill(1, 4 * cells.columns * cells.rows),
    }),
  };
  const { metal, defects } = await ignoreChamber(everything).segment(RAW, "exposure");
  const last = { columns: cells.columns, cells: defects.subarray(5 * cells.columns * cells.rows) };
  expect([at(last, 30, 200), at(last, 300, 480), at(last, 300, 2), at(last, 300, 200)]).toEqual([0, 0, 0, 1]);
  expect(countPixels(metal)).toBe(20 * 30);

  const sparkling = frame((x, y) => wall(x, y) * (isMetal(x, y) && x % 2 ? 1.4 : 1));
  const kept = (await ignoreChamber(everything).segment(sparkling, "exposure")).metal;
  expect(countPixels(kept)).toBeGreaterThan(20 * (30 + 110));
});

test("so is what it finds on hardware that it scores higher as not bed", async () => {
  const cells = { columns: WIDTH / 8, rows: HEIGHT / 8, cellPx: 8 };
  const notBed = new Float32Array(cells.columns * cells.rows);
  notBed[30 * cells.columns + 40] = 0.9;
  notBed[30 * cells.columns + 41] = 0.6;
  const defects = new Float32Array(6 * notBed.length).fill(0.75);
  const model = { name: "bolt", segment: async () => ({ metal: new Uint16Array(), cells, defects, notBed }) };
  const seen = await ignoreChamber(model).segment(
    frame(() => 1),
    "recoat",
  );
  expect([38, 39, 40, 41, 42].map((column) => seen.defects[30 * cells.columns + column])).toEqual([
    0.75, 0.75, 0, 0.75, 0.75,
  ]);
});

test("a dark band along a whole side is no wall if the model is sure of a short feed along its rim", async () => {
  const cells = { columns: WIDTH / 8, rows: HEIGHT / 8, cellPx: 8 };
  const shortFeed = 3 * cells.columns * cells.rows;
  const keptAtTop = async (firstRow) => {
    const defects = new Float32Array(6 * cells.columns * cells.rows);
    defects.fill(1, shortFeed + firstRow * cells.columns, shortFeed + (firstRow + 4) * cells.columns);
    const model = { name: "pit", segment: async () => ({ metal: new Uint16Array(), cells, defects }) };
    const seen = await ignoreChamber(model).segment(
      frame((_, y) => (y < 80 ? 0.3 : 1)),
      "recoat",
    );
    return seen.defects[shortFeed + (firstRow + 3) * cells.columns + 40];
  };
  expect([await keptAtTop(1), await keptAtTop(6)]).toEqual([0, 1]);
});
