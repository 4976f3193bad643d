import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fitLighting, loadSegmenter, removeLighting } from "@bedtwin/monitor";
import { encodeFramePng, SpanReader } from "@bedtwin/scene";
import { Random } from "@bedtwin/synth-data";
import { afterAll, expect, test } from "vitest";
import { trainModel } from "../src/index.ts";
import { readHealthyFrames, tilesToLearn } from "../src/train/teach/healthy-frames.ts";
import { cutTile, lightingOfTile } from "../src/train/teach/real-beds.ts";

const root = mkdtempSync(join(tmpdir(), "bedtwin-"));
afterAll(() => rmSync(root, { recursive: true }));

const [SIDE, WALL] = [200, 40];
const SETTINGS = { phase: "recoat", bedMm: 60, recoatAxis: "y" };

/** Grainy powder that is brighter towards the bottom, with a black wall along its left edge. */
function frameOf(seed) {
  const random = new Random(seed, "frame");
  const data = Uint8Array.from({ length: SIDE ** 2 }, (_, at) =>
    at % SIDE < WALL ? 8 : 100 + at / SIDE / 5 + 3 * random.normal(),
  );
  return { width: SIDE, height: SIDE, data };
}

const folder = join(root, "healthy");
mkdirSync(folder);
for (const layer of [1, 2, 3]) writeFileSync(join(folder, `${layer}.png`), encodeFramePng(frameOf(layer)));

test("defects and parts are drawn on the powder of real frames, turned so that the recoater runs along the rows", async () => {
  const reading = { model: await loadSegmenter(), leastPx: 160, note() {} };
  const [healthy] = await readHealthyFrames(folder, SETTINGS, reading);
  expect([healthy.taught.beds.length, healthy.heldOut.layers]).toEqual([2, [3, 3]]);

  const tiles = tilesToLearn(healthy, 1, 10);
  const masks = tiles.flatMap(({ metal, defects }) => [metal, ...defects.map(({ spans }) => spans)]);
  const topRows = masks.flatMap((mask) => {
    const run = new SpanReader(mask);
    return run.next() ? run.row : [];
  });
  expect(topRows.length).toBeGreaterThan(10);
  expect(Math.min(...topRows)).toBeGreaterThanOrEqual(WALL);
  for (const { bed } of tiles) expect(Math.max(...bed.data.subarray(0, (WALL - 1) * SIDE))).toBe(8);
});

test("a tile is lit as its part of the whole bed is", () => {
  const image = frameOf(1);
  const bed = { image, lighting: fitLighting(image).map((weight, at) => weight + 0.1 * at) };
  const tile = { left: 90, top: 30, sidePx: 64 };
  const [whole, part] = [SIDE, 64].map((side) => new Float32Array(side * side));
  removeLighting(image, bed.lighting, whole, SIDE);
  removeLighting(cutTile(image, tile), lightingOfTile(bed, tile), part, 64);
  expect(part[60 * 64 + 5]).toBeCloseTo(whole[90 * SIDE + 95], 2);
});

test("train learns from a folder with no references, and ends with old against new", async () => {
  const options = { ...SETTINGS, builds: [folder], steps: 1, out: join(root, "taught.onnx") };
  await expect(trainModel({ ...options, phase: undefined })).rejects.toThrow("--phase");
  const { comparisons, taughtFrom, card } = await trainModel(options);
  expect(taughtFrom).toEqual([folder]);
  expect(comparisons).toMatchObject([{ phase: "recoat", before: { frames: 1 }, after: { frames: 1 } }]);
  expect(comparisons[0].before.drawn.visible).toBeGreaterThan(0);
  expect(readFileSync(card, "utf8")).toContain("False findings");
});
