import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { runJob } from "@bedtwin/runtime";
import { NAMED_DEFECTS, toSpans } from "@bedtwin/scene";
import { datasetJob, type DatasetOptions, datasetSamples, FORMATS, maskPixels } from "@bedtwin/synth-data";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { digestsOf } from "../../packages/runtime/test/digests.ts";
import { encodeRle } from "../../packages/synth-data/src/dataset/formats/coco.ts";
import { MASKS } from "../../packages/synth-data/src/dataset/sample.ts";
import { condaProgram } from "../../scripts/conda.ts";

const READER = fileURLToPath(new URL("read_dataset.py", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "bedtwin-peers-"));
afterAll(() => rmSync(scratch, { recursive: true }));

function python(args: string[], input?: string) {
  const output = execFileSync(condaProgram("python"), [READER, ...args], { input, encoding: "utf8" });
  return JSON.parse(output.trimEnd().split("\n").at(-1)!);
}

/** Writes a dataset, and beside it the bare pixels that the library streams for the same recipe. */
async function make(name: string, options: DatasetOptions): Promise<void> {
  const job = await datasetJob(options);
  await runJob(job, { folder: join(scratch, name), workers: 1 });
  const sources = join(scratch, `${name}-sources`);
  mkdirSync(sources);
  for await (const sample of datasetSamples(job.setup.recipe, options)) {
    writeFileSync(join(sources, `${sample.name}.image.bin`), Uint16Array.from(sample.image.data));
    for (const mask of MASKS)
      writeFileSync(join(sources, `${sample.name}.${mask}.bin`), maskPixels(sample, mask));
  }
}

const read = (name: string, format: string) =>
  python([format, join(scratch, name), join(scratch, `${name}-sources`)]);

describe("a drawn set in every format", () => {
  // An odd count leaves one layer with a single sample, and weak faults leave some to ignore.
  const options = { count: 59, formats: Object.keys(FORMATS), recipe: { framePx: 200, strength: 0.8 } };
  beforeAll(() => make("drawn", options));

  test("OpenCV reads the images and masks", () => {
    expect(read("drawn", "masks")).toEqual({ samples: 59 });
  });

  test("pycocotools decodes each object, and takes faint ones for crowds", () => {
    const { samples, objects, crowds } = read("drawn", "coco");
    expect(samples).toBe(59);
    expect(Math.min(objects, crowds)).toBeGreaterThan(0);
  });

  test("pycocotools draws each visible object again from its polygons", () => {
    const { samples, shared, either } = read("drawn", "coco-polygons");
    expect(samples).toBe(59);
    expect(shared / either).toBeGreaterThan(0.999);
  });

  test("anomalib's folders have sound frames to learn from, and a mask for each faulty one", () => {
    expect(Object.keys(read("drawn", "anomalib")).sort()).toEqual(["faulty", "test", "train"]);
  });

  test("YOLO's polygons and boxes draw the masks again", () => {
    const { samples, shared, either, holes } = read("drawn", "yolo");
    expect(samples).toBe(59);
    expect(holes).toBeGreaterThan(100);
    expect(shared / either).toBeGreaterThan(0.999);
  });

  test("each patch is its place in the frame, in its class's folder", () => {
    expect(Object.keys(read("drawn", "patches")).sort()).toEqual(["normal", ...NAMED_DEFECTS].sort());
  });

  test("h5py reads Peregrine's layout", () => {
    const { samples, misprints } = read("drawn", "peregrine");
    expect(samples).toBe(59);
    expect(misprints).toBeGreaterThan(0);
  });

  test("webdataset reads the shards, and pyarrow their index", () => {
    expect(read("drawn", "webdataset")).toEqual({ samples: 59 });
  });

  test("three workers write the same bytes as one", async () => {
    await runJob(await datasetJob(options), { folder: join(scratch, "three"), workers: 3 });
    expect(digestsOf(join(scratch, "three"))).toEqual(digestsOf(join(scratch, "drawn")));
  });
});

test("a tube in a raw frame that is not square keeps its bore", async () => {
  const scenario = join(scratch, "tube.json");
  const tube = { shape: "cylinder", diameterMm: 30, wallMm: 2, heightMm: 1, at: [60, 180] };
  writeFileSync(scenario, JSON.stringify({ parts: [tube] }));
  await make("tube", {
    count: 1,
    scenarios: [scenario],
    formats: ["coco", "yolo"],
    recipe: { views: ["raw"] },
  });
  const { holes, shared, either } = read("tube", "yolo");
  expect([holes, shared / either]).toEqual([1, 1]);
  expect(read("tube", "coco")).toEqual({ samples: 1, objects: 1 });
});

test("pycocotools decodes any mask: empty, full, starting or ending set, and not square", () => {
  const size = { width: 7, height: 40 };
  const each = (valueOf: (at: number) => boolean) => Array.from({ length: 280 }, (_, at) => +valueOf(at));
  const random = fc.sample(fc.array(fc.constantFrom(0, 0, 0, 1), { minLength: 280, maxLength: 280 }), {
    seed: 1,
    numRuns: 30,
  });
  const masks = [
    each(() => false),
    each(() => true),
    each((at) => at === 0),
    each((at) => at === 279),
    each((at) => at % 7 < 3),
    ...random,
  ];
  const runs = masks.map((mask) => ({
    size: [40, 7],
    counts: encodeRle(toSpans(Uint8Array.from(mask), 7), size),
  }));
  expect(python(["rle"], JSON.stringify(runs))).toEqual(masks);
});
