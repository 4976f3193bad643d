import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadSegmenter } from "@bedtwin/monitor";
import { countPixels, encodeGrey, iouOf, overlapOf, paintSpans, SpanWriter } from "@bedtwin/scene";
import { CLASSES, IGNORE, Random } from "@bedtwin/synth-data";
import sharp from "sharp";
import { afterAll, expect, test } from "vitest";
import { heldOutScorer } from "../src/train/held-out.ts";
import { measureMisalignment } from "../src/align.ts";
import { readOwnBuilds } from "../src/train/own-builds.ts";
import { trainModel } from "../src/train/train.ts";

const folder = await mkdtemp(join(tmpdir(), "bedtwin-train-"));
afterAll(() => rm(folder, { recursive: true }));

const GRID = { width: 240, height: 240, mmPerPx: 0.5 };

/** Four rings, with each pixel moved by the given function of its place. */
function rings(radius, move = () => [0, 0]) {
  const centres = [60, 180].flatMap((y) => [60, 180].map((x) => [x, y]));
  const writer = new SpanWriter();
  for (let row = 0; row < GRID.height; row++) {
    for (let column = 0; column < GRID.width; column++) {
      const [across, down] = move(column, row);
      const inside = centres.some(
        ([x, y]) => Math.abs(Math.hypot(column + 0.5 - across - x, row + 0.5 - down - y) - radius) < 5,
      );
      if (inside) writer.add(row, column, column + 1, 1);
    }
  }
  return writer.finish();
}

function photograph(metal, gain, random) {
  const mask = paintSpans(metal, new Uint8Array(GRID.width * GRID.height), GRID.width, 1);
  return { ...GRID, data: mask.map((inside) => 120 * (inside ? gain : 1) + 2 * random.normal()) };
}

/** A machine whose metal is only a little darker than its powder, which the shipped model takes for supports. */
async function writeBuild(name, radius) {
  const random = new Random(radius, "build");
  const save = async (kind, layer, data) => {
    await mkdir(join(folder, name, kind), { recursive: true });
    const raw = { width: GRID.width, height: GRID.height, channels: 1 };
    await sharp(data, { raw }).toFile(join(folder, name, kind, `${layer}.png`));
  };
  for (const layer of [1, 2, 3]) {
    await save(
      "frames",
      layer,
      photograph(
        rings(radius + layer, () => [2, -1]),
        0.93,
        random,
      ).data,
    );
    await save("references", layer, paintSpans(rings(radius + layer), new Uint8Array(240 * 240), 240, 255));
  }
  return join(folder, name);
}

test.each([1.7, 0.8])("references are aligned with a stretched, shifted view of metal at %f", (gain) => {
  const seen = rings(25, (x, y) => [1 + (x - 120) / 60, -2 - (x - 120) / 60 + (y - 120) / 120]);
  const frame = { bed: photograph(seen, gain, new Random(1, "align")), metal: rings(25) };
  const aligned = measureMisalignment([frame], GRID).apply(frame.metal);
  const [before, after] = [frame.metal, aligned].map((planned) => iouOf(overlapOf(planned, seen)));
  expect(countPixels(seen)).toBeGreaterThan(5000);
  expect(before).toBeLessThan(0.8);
  expect(after).toBeGreaterThan(0.93);
});

test("an interrupted run resumes to the very model of an unbroken one", async () => {
  const options = { steps: 6, seed: 0, loss: "focal" };
  const whole = await trainModel({ ...options, out: join(folder, "whole.onnx") });

  const [out, stop, steps] = [join(folder, "broken.onnx"), new AbortController(), []];
  const onStep = ({ step }) => steps.push(step) === 3 && stop.abort();
  await expect(trainModel({ ...options, out, signal: stop.signal, onStep })).rejects.toThrow(
    /after step 3 of 6/,
  );
  expect(existsSync(out)).toBe(false);
  await expect(trainModel({ ...options, out, seed: 5 })).rejects.toThrow(/unfinished run with seed 0, not 5/);
  await trainModel({ ...options, out, onStep });

  expect(steps).toEqual([1, 2, 3, 4, 5, 6]);
  expect((await readFile(out)).equals(await readFile(whole.file))).toBe(true);
  expect(existsSync(join(folder, "broken.checkpoint"))).toBe(false);
  expect(await readFile(whole.card, "utf8")).toContain("--steps 6 --seed 0 --loss focal");
  await expect(trainModel({ ...options, out })).rejects.toThrow(/exists.*--force/);
});

test("fine-tuning learns a new look, and is scored on a build that it did not see", async () => {
  const builds = [await writeBuild("first", 20), await writeBuild("sec|ond", 32)];
  const result = await trainModel({
    builds,
    steps: 60,
    bedMm: 120,
    recoatAxis: "x",
    out: join(folder, "tuned.onnx"),
  });
  expect(result.trainedOn).toEqual([builds[0]]);
  const [{ folder: tested, before, after }] = result.testedOn;
  expect(tested).toBe(builds[1]);
  expect(before).toBeLessThan(0.6);
  expect(after).toBeGreaterThan(0.8);
  const shipped = await heldOutScorer(result.heldOut.frames)(await loadSegmenter());
  expect(result.heldOut.metalIou).toBeGreaterThan(0.9 * shipped.metalIou);
  expect(await readFile(result.card, "utf8")).toContain("| sec\\|ond | 3 |");
});

test("a dataset's frames are learnt from with their labels, turned so that the recoater travels along the rows", async () => {
  const data = join(folder, "data");
  const sample = {
    file: "a.png",
    name: "a",
    split: "train",
    phase: "recoat",
    recoater: "-y",
    width: 160,
    height: 200,
    cameraFaults: [],
  };
  const others = [
    { ...sample, split: "val" },
    { ...sample, cameraFaults: ["lost-focus"] },
  ];
  const classes = new Uint8Array(160 * 200).map(
    (_, at) => ({ 7: CLASSES.indexOf("streak"), 9: IGNORE })[at % 160] ?? 0,
  );
  const png = await encodeGrey({ width: 160, height: 200, data: classes }, "png");
  await mkdir(join(data, "masks/train"), { recursive: true });
  for (const name of ["a.png", "masks/train/a.png"]) await writeFile(join(data, name), png);
  const index = (lines) =>
    writeFile(join(data, "samples.jsonl"), lines.map((line) => JSON.stringify(line)).join("\n"));
  await index([sample, ...others]);

  const { training, testing } = await readOwnBuilds({ builds: [data] });
  const [{ bed, phase, defects }] = training[0].tiles;
  expect([training[0].tiles.length, testing, phase, bed.data[7 * bed.width]]).toEqual([2, [], "recoat", 4]);
  const labels = defects
    .filter(({ kind }) => kind === "streak")
    .map(({ visible, spans }) => [visible, ...spans.slice(0, 3)]);
  expect(labels).toEqual([
    [true, 7, 0, 160],
    [false, 9, 0, 160],
  ]);

  await index(others);
  await expect(readOwnBuilds({ builds: [data] })).rejects.toThrow(/no training frames/);
  await index([sample, "{}"]);
  await expect(readOwnBuilds({ builds: [data] })).rejects.toThrow(/samples.jsonl:2 is not a sample/);
});

test("what cannot be learnt from is refused before training", async () => {
  const build = await writeBuild("third", 20);
  const attempt = (options) =>
    trainModel({ out: join(folder, "no.onnx"), bedMm: 250, recoatAxis: "x", ...options });
  await expect(attempt({ builds: [build], test: [`${build}/.`] })).rejects.toThrow(/given twice/);
  await rm(join(build, "references"), { recursive: true });
  await expect(attempt({ test: [build] })).rejects.toThrow(/has no references/);
  await writeFile(join(folder, "other.onnx"), "not a model");
  await expect(attempt({ from: join(folder, "other.onnx") })).rejects.toThrow(/none of bedtwin's networks/);
  await writeFile(join(folder, "no.checkpoint"), "my notes");
  await expect(attempt({})).rejects.toThrow(/not a checkpoint/);
});

test("the paper's network is trained by the same call, and then marks metal and nothing else", async () => {
  const out = join(folder, "xception.onnx");
  const { parameters, heldOut } = await trainModel({ network: "xception-unet", steps: 1, out });
  expect([parameters, heldOut.defects]).toEqual([2_050_945, {}]);

  const bed = photograph(rings(25), 1.7, new Random(1, "bed"));
  // Our own network's rule for small lumps would call this debris.
  for (const row of [119, 120, 121]) bed.data.fill(0, row * 240 + 119, row * 240 + 122);
  const hasDebris = async (model) =>
    (await (await loadSegmenter(model)).segment(bed, "recoat")).defects.some((score) => score > 0.5);
  expect(await Promise.all(["bedtwin", out, "Otsu"].map(hasDebris))).toEqual([true, false, false]);
  await expect(trainModel({ from: out, network: "bedtwin", out: join(folder, "no.onnx") })).rejects.toThrow(
    /network xception-unet/,
  );
});
