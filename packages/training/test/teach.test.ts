import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fitLighting, loadSegmenter, removeLighting } from "@bedtwin/monitor";
import { countPixels, encodeFramePng, paintSpans, SpanReader, toSpans } from "@bedtwin/scene";
import { Random } from "@bedtwin/synth-data";
import { afterAll, expect, test } from "vitest";
import { teachingConclusion, trainModel } from "../src/index.ts";
import { readSource } from "../src/real/sources.ts";
import { prepareTeaching } from "../src/train/teach/prepare-teaching.ts";
import { cutTile, lightingOfTile, realBedOf } from "../src/train/teach/real-beds.ts";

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
  const options = { model: await loadSegmenter(), leastPx: 160, seed: 1, steps: 30, note() {} };
  const { tiles, heldOut } = await prepareTeaching(
    [await readSource(folder, SETTINGS, () => {})],
    undefined,
    options,
  );
  expect(heldOut[0].sets[0].frames.map(({ name }) => name)).toEqual(["3.png"]);

  const masks = tiles.flatMap(({ metal, defects }) => [
    metal,
    ...defects.flatMap(({ spans, visible }) => (visible ? [spans] : [])),
  ]);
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
  expect(taughtFrom).toEqual([{ path: folder, kind: "healthy" }]);
  expect(comparisons).toMatchObject([{ folder, before: { frames: 1 }, after: { frames: 1 } }]);
  expect(comparisons[0].before.drawn.visible).toBeGreaterThan(0);
  expect(readFileSync(card, "utf8")).toContain("False findings");
});

test("a box is narrowed to where the model suspects its defect, and the rest of it is not denied", async () => {
  const box = toSpans(
    new Uint8Array(SIDE ** 2).map((_, at) => +(at % SIDE < 80 && at < 48 * SIDE)),
    SIDE,
  );
  const frame = { bed: frameOf(1), defects: [{ kind: "debris", spans: box }], ignored: new Uint16Array() };
  const labelsBy = async (suspected) => {
    const defects = new Float32Array(7 * 25 * 25).fill(0.6, 0, suspected);
    const segment = async () => ({
      metal: new Uint16Array(),
      cells: { columns: 25, rows: 25, cellPx: 8 },
      defects,
    });
    const bed = await realBedOf(frame, undefined, { phase: "recoat", recoatDirection: "x" }, { segment });
    return bed.defects.map(({ visible, spans }) => [visible, countPixels(spans)]);
  };
  expect(await labelsBy(5)).toEqual([
    [true, 5 * 64],
    [false, 80 * 48 - 5 * 64],
  ]);
  expect(await labelsBy(0)).toEqual([[true, 80 * 48]]);
});

test("tiles of labelled frames carry their labels, and a validation split is not among them", async () => {
  const labelled = ["train", "val"].map((split) => join(root, "labelled", split));
  for (const [at, top] of [30, 90, 150, 60].entries()) {
    const frame = frameOf(10 + at);
    for (let pixel = 0; pixel < 16 * 16; pixel++)
      frame.data[(top + (pixel >> 4)) * SIDE + 100 + (pixel % 16)] = 250 + at;
    for (const [kind, file, content] of [
      ["images", `${at}.png`, encodeFramePng(frame)],
      ["labels", `${at}.txt`, `0 0.54 ${(top + 8) / SIDE} 0.08 0.08`],
    ]) {
      mkdirSync(join(labelled[+(at === 3)], kind), { recursive: true });
      writeFileSync(join(labelled[+(at === 3)], kind, file), content);
    }
  }
  const source = await readSource(
    join(root, "labelled"),
    { ...SETTINGS, classes: { 0: "debris" } },
    () => {},
  );
  const options = { model: await loadSegmenter(), leastPx: 160, seed: 1, steps: 1, note() {} };
  const { tiles, heldOut } = await prepareTeaching([source], undefined, options);
  expect(heldOut[0].sets[0].frames.map(({ name }) => name)).toEqual(["3.png"]);
  const greys = tiles.slice(0, 3).map(({ bed, defects: [{ kind, visible, spans }] }) => {
    const under = paintSpans(spans, new Uint8Array(SIDE ** 2), SIDE, 1);
    return [kind, visible, ...new Set(bed.data.filter((_, at) => under[at]))];
  });
  expect(greys).toEqual([250, 251, 252].map((grey) => ["debris", true, grey]));
});

test.each([
  [{ metalIou: 0.805 }, "no better, so keep the old one."],
  [{ found: 3 }, "no better, so keep the old one."],
  [{ falseFindings: 1 }, "is better."],
  [{ falseFindings: 1, found: 3 }, "worse in others."],
])("teaching that brings %o is concluded in words", (change, words) => {
  const before = { falseFindings: 2, found: 4, named: 2, metalIou: 0.8 };
  expect(teachingConclusion({ before, after: { ...before, ...change } })).toContain(words);
});
