import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { countPixels, encodeFramePng, measureSpans } from "@bedtwin/scene";
import { zipSync } from "fflate";
import sharp from "sharp";
import { afterAll, expect, test } from "vitest";
import { hasLabels, readSource } from "../src/real/sources.ts";

const root = mkdtempSync(join(tmpdir(), "bedtwin-"));
afterAll(() => rmSync(root, { recursive: true }));

const [WIDTH, HEIGHT] = [40, 20];
const SETTINGS = { phase: "exposure", bedMm: 40, recoatAxis: "x" };
const FRAME = encodeFramePng({
  width: WIDTH,
  height: HEIGHT,
  data: new Uint8Array(WIDTH * HEIGHT).fill(120),
});

/** Every set below marks these pixels of its first frame as a scratch, and nothing in its second. */
const SCRATCH = { kind: "streak", box: [10, 5, 30, 8], pixels: 60 };
const CLASSES = "Scratch=streak";

let sets = 0;
function saved(files) {
  const folder = join(root, `set-${sets++}`);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

function zipped(files) {
  const entries = Object.entries(files).map(([name, content]) => [name, Buffer.from(content)]);
  return join(saved({ "export.zip": zipSync(Object.fromEntries(entries)) }), "export.zip");
}

function mask(inside, { palette, width = WIDTH } = {}) {
  const data = Buffer.alloc(width * HEIGHT * inside.length);
  for (let row = 5; row < 8; row++)
    for (let column = 10; column < 30; column++) data.set(inside, (row * width + column) * inside.length);
  return sharp(data, { raw: { width, height: HEIGHT, channels: inside.length } })
    .png({ palette })
    .toBuffer();
}

const cocoOf = (shape, fields = {}) =>
  JSON.stringify({
    categories: [
      { id: 7, name: "Scratch" },
      { id: 8, name: "Unused" },
    ],
    images: ["a.png", "C:\\frames\\b.png"].map((name, id) => ({
      id,
      file_name: name,
      width: WIDTH,
      height: HEIGHT,
    })),
    annotations: [{ image_id: 0, category_id: 7, bbox: [10, 5, 20, 3], ...shape }],
    ...fields,
  });
const inCoco = (text) => ({
  "annotations/instances_default.json": text,
  "images/default/a.png": FRAME,
  "images/default/b.png": FRAME,
});
const inYolo = (line) => ({
  "data.yaml": "names:\n  0: Other\n  1: Scratch\n",
  "images/train/a.png": FRAME,
  "images/train/b.png": FRAME,
  "labels/train/a.txt": line,
});
const frames = { "a.png": FRAME, "b.png": FRAME };
const runs = (counts) => ({ iscrowd: 1, segmentation: { size: [HEIGHT, WIDTH], counts } });

async function read(path, options = {}, note = () => {}) {
  const {
    sets: [{ frames: found, grid }],
  } = await readSource(path, { ...SETTINGS, classes: CLASSES, ...options }, note);
  return found.map(({ defects }) =>
    defects.map(({ kind, spans }) => {
      const [[left, front], [right, back]] = measureSpans(spans, { ...grid, mmPerPx: 1 }).box;
      return {
        kind,
        box: [left, grid.height - back, right, grid.height - front],
        pixels: countPixels(spans),
      };
    }),
  );
}

test.each([
  ["COCO polygons", async () => inCoco(cocoOf({ segmentation: [[10, 5, 30, 5, 30, 8, 10, 8]] }))],
  ["COCO boxes, with a byte-order mark", async () => inCoco(`\uFEFF${cocoOf({ segmentation: [] })}`)],
  [
    "CVAT's turned boxes",
    async () => inCoco(cocoOf({ bbox: [18.5, -3.5, 3, 20], attributes: { rotation: 90 } })),
  ],
  ["CVAT's run lengths", async () => inCoco(cocoOf(runs([205, ...Array(19).fill([3, 17]).flat(), 3, 212])))],
  ["packed run lengths", async () => inCoco(cocoOf(runs(`]63a0${"0".repeat(37)}S6`)))],
  ["YOLO boxes from Windows", async () => inYolo("\uFEFF1 0.5 0.325 0.5 0.15\r\n\r\n")],
  ["YOLO polygons", async () => inYolo("1\t.25 .25 .75 .25 .75 .4 .25 .4")],
  [
    "Darknet's layout",
    async () => ({
      "obj.names": "Scratch\n",
      "train.txt": "data/obj_train_data/a.png\ndata/obj_train_data/b.png\n",
      "obj_train_data/a.png": FRAME,
      "obj_train_data/b.png": FRAME,
      "obj_train_data/a.txt": "0 0.5 0.325 0.5 0.15\n",
      "obj_train_data/b.txt": "",
    }),
  ],
  [
    "CVAT's colour masks",
    async () => ({
      "labelmap.txt": "# label:color_rgb:parts:actions\r\nbackground:0,0,0::\r\nScratch:250,50,83::\r\n",
      "JPEGImages/a.png": FRAME,
      "JPEGImages/b.png": FRAME,
      "SegmentationClass/a.png": await mask([250, 50, 83], { palette: true }),
      "SegmentationClass/b.png": await mask([0, 0, 0]),
      "SegmentationObject/a.png": await mask([128, 0, 0]),
    }),
  ],
  [
    "a mask for each object, cut from the photograph",
    async () => ({
      ...frames,
      "masks/a_Scratch_1.png": await mask([90, 255]),
      "masks/b.png": await mask([0]),
    }),
  ],
  [
    "a folder for each class",
    async () => ({
      ...frames,
      "masks/scratch/a.png": await mask([255]),
      "masks/scratch/b.png": await mask([0]),
    }),
  ],
])("%s give the same pixels from a folder and from a zip", async (_, files) => {
  for (const path of [saved(await files()), zipped(await files())])
    expect(await read(path)).toEqual([[SCRATCH], []]);
});

test("grey masks need a map, which may be a file, and all that it lacks is named at once", async () => {
  const folder = saved({ ...frames, "a_mask.png": await mask([128]), "b_mask.png": await mask([3]) });
  await expect(read(folder)).rejects.toThrow('--classes "128=…, 3=…"');
  const classes = join(saved({ "map.yaml": "128: Streak\n3: background\n" }), "map.yaml");
  expect(await read(folder, { classes })).toEqual([[SCRATCH], []]);
  await expect(read(folder, { classes: "128=streek" })).rejects.toThrow('did you mean "streak"');
});

test("labels that lie apart speak only for their own frames, and follow them onto the bed", async () => {
  const notes = [];
  const labels = zipped({ "classes.txt": "Scratch", "a.txt": "0 0.5 0.325 0.5 0.15" });
  const corners = [10, 0, 30, 0, 30, 20, 10, 20];
  const found = await read(saved(frames), { labels, corners }, (note) => notes.push(note));
  expect(found).toEqual([[{ ...SCRATCH, box: [0, 5, 20, 8] }]]);
  expect(notes.join()).toContain("Left out, for want of a label file: 1 frame");
});

test.each([
  [
    async () => inCoco(cocoOf({}).slice(0, -9)),
    /export\.zip.annotations.instances_default\.json is cut short/,
  ],
  [async () => inCoco(cocoOf(runs([205, 3]))), /run lengths that do not fill/],
  [async () => inCoco(cocoOf({ category_id: 9 })), /category 9, which it does not list/],
  [async () => inCoco(cocoOf({}).replace('"width":40', '"width":80')), /for 80×20 pixels, but .* has 40×20/],
  [async () => ({ "instances.json": cocoOf({}) }), /such as a\.png, have no frames/],
  [async () => inYolo("\n1 0,5 0,325 0,5 0,15"), /a\.txt:2: "0,5" is no number/],
  [async () => inYolo("1 20 6.5 20 3"), /in pixels/],
  [async () => inYolo("2 0.5 0.5 0.1 0.1"), /class 2, which the list of names lacks/],
  [async () => ({ ...frames, "masks/a.png": await mask([1], { width: 30 }) }), /has 30×20 pixels/],
  [
    async () => ({
      ...frames,
      "masks/a.jpg": await sharp(await mask([255]))
        .jpeg()
        .toBuffer(),
    }),
    /is a JPEG/,
  ],
  [
    async () => ({ "one/a.png": FRAME, "two/a.png": FRAME, "masks/a.png": await mask([1]) }),
    /could be those of/,
  ],
  [async () => ({ ...frames, "annotations.xml": "<annotations><version>1.1" }), /format that is not read/],
])("labels that cannot be trusted are refused: %#", async (files, message) => {
  await expect(read(zipped(await files()))).rejects.toThrow(message);
});

test("a machine's own notes beside its frames are no labels, and missing settings are named together", async () => {
  expect(
    await hasLabels(saved({ ...frames, "a.txt": "1 20 300 4 5", "job.json": '{"images": 2}' }), {}),
  ).toBe(false);
  await expect(readSource(saved(inYolo("")), {}, () => {})).rejects.toThrow(
    /--phase .*--bed-mm .*--recoat-axis/,
  );
});
