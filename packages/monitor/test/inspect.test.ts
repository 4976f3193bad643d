import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { encodeGrey, imageToBed, readGreyImage, wholeFrame } from "@bedtwin/scene";
import { afterEach, beforeEach, expect, test } from "vitest";
import { inspectFolder } from "../src/pipeline/inspect-folder.ts";
import { bedOf, draw, GREY, POWDER, thresholdSegmenter } from "./drawing.ts";

const size = { width: 200, height: 120 };
const block = [40, 20, 30, 40];

let root;
beforeEach(() => (root = mkdtempSync(join(tmpdir(), "bedtwin-inspect-"))));
afterEach(() => rmSync(root, { recursive: true }));

async function save(name, image) {
  mkdirSync(dirname(join(root, name)), { recursive: true });
  writeFileSync(join(root, name), await encodeGrey(image, "png"));
}

function maskOf({ width, height }, boxes) {
  const white = boxes.map(([left, top, columns, rows, value = 255]) => [left, top, columns, rows, value]);
  return { width, height, data: draw(new Uint8Array(width * height), width, white) };
}

function inspect(source, { reference, masks, ...options } = {}) {
  const paths = { reference: reference && join(root, reference), masks: masks && join(root, masks) };
  const defaults = { phase: "exposure", bedMm: 100, recoatAxis: "x", model: thresholdSegmenter };
  return inspectFolder(join(root, source), { ...defaults, ...paths, ...options });
}

async function pixelsOf(name) {
  const { width, height, data } = await readGreyImage(join(root, name));
  return `${width}×${height}: ${data.join()}`;
}

test("measures frames in layer order against references of another name and size", async () => {
  for (const layer of [10, 1, 2]) {
    await save(
      `frames/shot_${layer}.PNG`,
      bedOf(size, [
        [40, 20, 30, 4 * layer],
        [120, 60, 20, 20],
      ]),
    );
    const doubled = maskOf({ width: 400, height: 240 }, [
      [80, 40, 60, 8 * layer],
      [240, 120, 40, 40],
    ]);
    await save(`plan/slice-00${layer}.png`, doubled);
  }
  const { frames, notes } = await inspect("frames", { reference: "plan" });
  expect(frames).toMatchObject(
    [1, 2, 10].map((layer) => ({
      file: `shot_${layer}.PNG`,
      layer,
      action: "continue",
      parts: [
        { id: 1, areaMm2: 30 * layer, referenceAreaMm2: 30 * layer, centroidDistanceMm: 0, match: 1 },
        { id: 2, areaMm2: 100, match: 1 },
      ],
    })),
  );
  expect(notes).toEqual(["Layers with no image: 3–9."]);
});

test("names pair before layers, and a frame without a reference is noted", async () => {
  for (const name of ["0", "1"]) await save(`frames/${name}.png`, bedOf(size, [block]));
  await save(
    "plan/1.png",
    maskOf(size, [
      [...block, 4],
      [100, 20, 1, 1, 6],
    ]),
  );
  const { frames, notes } = await inspect("frames", { reference: "plan" });
  expect(frames).toMatchObject([
    { reference: null, parts: [] },
    { reference: "1.png", parts: [{ id: 4 }, { id: 6 }] },
  ]);
  expect(notes).toEqual([expect.stringContaining("No reference for 0.png")]);
});

test("takes one frame, one reference, and a recoater along y", async () => {
  await save("frames/layer 7.png", bedOf(size, [block, [152, 0, 4, 120, GREY.streak]]));
  await save("frames/layer 8.png", bedOf(size, []));
  await save("plan/part 1.png", maskOf(size, [block]));
  const { frames } = await inspect("frames/layer 7.png", { reference: "plan/part 1.png", recoatAxis: "y" });
  expect(frames).toMatchObject([{ layer: 7, defects: [{ kind: "streak" }], parts: [{ match: 1 }] }]);
});

test("an unreadable frame is named and unjudged, and the rest go on", async () => {
  for (const layer of [1, 2, 3]) await save(`frames/${layer}.png`, bedOf(size, [block]));
  const broken = join(root, "frames/2.png");
  writeFileSync(broken, readFileSync(broken).subarray(0, 100));
  const { frames, notes } = await inspect("frames", { masks: "masks" });
  expect(frames.map(({ judged }) => judged)).toEqual([true, false, true]);
  expect(notes).toEqual([expect.stringMatching(/^2\.png was not judged/)]);
  expect(readdirSync(join(root, "masks"))).toEqual(["1.png", "3.png"]);
  expect(await pixelsOf("masks/3.png")).toBe(`200×120: ${maskOf(size, [block]).data.join()}`);
  await expect(inspect("frames/2.png")).rejects.toMatchObject({ name: "InputError", code: "bad-image" });
});

test("corners are not applied to a frame of another size", async () => {
  await save("frames/1.png", bedOf({ width: 400, height: 240 }, [block]));
  for (const layer of [2, 3]) await save(`frames/${layer}.png`, bedOf(size, [block]));
  const { frames } = await inspect("frames", { corners: [10, 10, 110, 10, 110, 110, 10, 110] });
  expect(frames.map(({ judged }) => judged)).toEqual([false, true, true]);
  expect(frames[0].reason).toContain("400×240 pixels, but the camera is set up for 200×120");
});

test("a gap names its job, and a question its frame", async () => {
  for (const name of ["lid/1", "lid/2", "cap/1", "cap/2", "cap/5"])
    await save(`jobs/${name}.png`, bedOf(size, []));
  expect((await inspect("jobs")).notes).toEqual(["cap: Layers with no image: 3–4."]);
  await expect(inspect("jobs/cap/5.png", { phase: undefined })).rejects.toThrow("5.png was taken");
});

test("follows a policy, and lists each incident once and each frame's defects every time", async () => {
  writeFileSync(join(root, "strict.yaml"), "rules: { streak: [{ action: pause, layers: 3 }] }");
  for (const layer of [1, 2, 3, 4])
    await save(`frames/${layer}.png`, bedOf(size, [[40, 60, 120, 4, GREY.streak]]));
  writeFileSync(join(root, "frames/1.png"), "");
  const inspection = await inspect("frames", { phase: "recoat", policy: join(root, "strict.yaml") });
  expect(inspection).toMatchObject({
    policy: "strict",
    frames: [
      { judged: false, incidents: [1] },
      ...["continue", "continue", "pause"].map((action) => ({
        action,
        defects: [{ kind: "streak" }],
        incidents: [2],
      })),
    ],
    incidents: [
      { id: 1, kind: "unjudged" },
      { id: 2, kind: "streak", firstLayer: 2, lastLayer: 4, action: "pause" },
    ],
  });
});

test("an oblique frame is measured on the bed, and its mask lies over the frame", async () => {
  const corners = [
    [60, 30],
    [250, 34],
    [290, 220],
    [20, 210],
  ];
  const project = imageToBed({ widthPx: 320, heightPx: 240, corners, distortion: 0 });
  const place = new Float64Array(2);
  const data = Uint8Array.from({ length: 320 * 240 }, (_, pixel) => {
    project((pixel % 320) + 0.5, Math.floor(pixel / 320) + 0.5, place);
    return place[0] > 0.2 && place[0] < 0.5 && place[1] > 0.5 && place[1] < 0.9 ? 235 : POWDER;
  });
  await save("frames/1.png", { width: 320, height: 240, data });
  await save("plan/1.png", maskOf({ width: 200, height: 200 }, [[40, 100, 60, 80]]));

  const { frames } = await inspect("frames", { reference: "plan", masks: "masks", corners: corners.flat() });
  expect(frames[0].parts[0].referenceAreaMm2).toBe(1200);
  expect(frames[0].parts[0].match).toBeGreaterThan(0.98);
  const mask = await readGreyImage(join(root, "masks/1.png"));
  expect(mask).toMatchObject({ width: 320, height: 240 });
  const wrong = data.filter((grey, pixel) => grey > POWDER !== mask.data[pixel] > 0).length;
  expect(wrong).toBeLessThan(0.02 * data.filter((grey) => grey > POWDER).length);
});

test("replaces its own masks, and never a user's", async () => {
  await save("frames/1.png", bedOf(size, []));
  await inspect("frames", { masks: "masks" });
  await save("frames/1.png", bedOf(size, [block]));
  await inspect("frames", { masks: "masks" });
  expect(await pixelsOf("masks/1.png")).toBe(`200×120: ${maskOf(size, [block]).data.join()}`);

  await save("masks/1.png", maskOf(size, []));
  await expect(inspect("frames", { masks: "masks" })).rejects.toMatchObject({ code: "output-exists" });
  expect(await pixelsOf("masks/1.png")).toBe(`200×120: ${maskOf(size, []).data.join()}`);
});

test("pairs a lone frame that has no number with a lone reference", async () => {
  await save("frames/photo.png", bedOf(size, [block]));
  await save("plan/slice_250.png", maskOf(size, [block]));
  expect((await inspect("frames", { reference: "plan" })).frames[0].parts).toMatchObject([{ match: 1 }]);
});

test("takes an anti-aliased reference for a mask, and many thin parts for parts", async () => {
  await save("frames/1.png", bedOf(size, [block]));
  const edges = (left) => Array.from({ length: 40 }, (_, at) => [left, 20 + at, 1, 1, 5 * at + 1]);
  await save("plan.png", maskOf(size, [block, ...edges(39), ...edges(70)]));
  const { frames } = await inspect("frames", { reference: "plan.png" });
  expect(frames[0].parts).toMatchObject([{ id: 1, referenceAreaMm2: (30 * 40 + 2 * 14) / 4 }]);
  await save("plan.png", maskOf(size, [block, ...edges(30), ...edges(80)]));
  expect((await inspect("frames", { reference: "plan.png" })).frames[0].parts).toHaveLength(41);
});

test("refuses references of another shape, unless the corners say where their bed lies", async () => {
  await save("frames/1.png", bedOf(size, [block]));
  await save("plan.png", maskOf({ width: 200, height: 200 }, [block]));
  await expect(inspect("frames", { reference: "plan.png" })).rejects.toThrow(
    /200×200.*200×120.* differ in shape/,
  );
  const corners = [0, 0, 120, 0, 120, 120, 0, 120];
  expect((await inspect("frames", { reference: "plan.png", corners })).frames[0].judged).toBe(true);
});

test("takes the bed's width and depth from a calibration, and guesses neither", async () => {
  await save("frames/1.png", bedOf(size, [block]));
  await save("plan.png", maskOf(size, [block]));
  const calibration = join(root, "camera.json");
  const through = async (bedMm, options) => {
    writeFileSync(calibration, JSON.stringify({ ...wholeFrame(size), bedMm }));
    return inspect("frames", { reference: "plan.png", calibration, bedMm: undefined, ...options });
  };
  const areaMm2 = ({ frames }) => frames[0].parts[0].referenceAreaMm2;
  const known = await through([100, 60]);
  expect([areaMm2(known), known.notes]).toEqual([(block[2] * block[3]) / 4, []]);
  await expect(through(undefined)).rejects.toThrow("Give --bed-mm");
  expect(areaMm2(await through([100, 60], { bedMm: 200 }))).toBe(4 * areaMm2(known));
  await expect(through([100, 100])).rejects.toThrow("differ in shape");
});

test.each(["x", "y"])(
  "finds nothing in an ignored zone or beyond a round bed, with a recoater along %s",
  async (recoatAxis) => {
    const lumps = [
      [4, 4],
      [96, 56],
      [136, 56],
    ].map((at) => [...at, 8, 8, GREY.debris]);
    await save("frames/1.png", bedOf(size, [...lumps, [128, 76, 16, 8]]));
    const seen = async (options) => {
      const [{ defects }] = (await inspect("frames", { recoatAxis, masks: "masks", ...options })).frames;
      const hasMetal = (await pixelsOf("masks/1.png")).includes("255");
      return [defects.map(({ box }) => box[0][0]).sort((a, b) => a - b), hasMetal];
    };
    const corners = [0, 0, 200, 0, 200, 120, 0, 120];
    await save("plan.png", maskOf(size, []));
    const whole = { corners, reference: "plan.png", phase: "recoat" };
    expect(await seen(whole)).toEqual([[2, 48, 68], false]);
    const zones = { bedShape: "round", ignore: [[120, 40, 160, 40, 160, 100, 120, 100]] };
    expect(await seen({ ...whole, ...zones })).toEqual([[48], false]);
    expect([(await seen({}))[1], (await seen(zones))[1]]).toEqual([true, false]);
  },
);

test("asks how frames count if that decides which reference is theirs", async () => {
  for (let layer = 1; layer <= 5; layer++) {
    const part = [40, 20, 30, 8 * layer];
    if (layer > 1) await save(`frames/${layer - 1}.png`, bedOf(size, [part]));
    await save(`twos/${2 * layer}.png`, bedOf(size, [part]));
    await save(`plan/slice_${layer}.png`, maskOf(size, [part]));
  }
  const matches = async (folder, options) =>
    (await inspect(folder, { reference: "plan", ...options })).frames
      .map(({ layer, parts }) => `${layer}:${parts[0].match}`)
      .join(" ");
  await expect(matches("frames")).rejects.toThrow("Give --counts-from");
  expect(await matches("frames", { countsFrom: 0 })).toBe("2:1 3:1 4:1 5:1");
  await expect(matches("twos")).rejects.toThrow("Give --numbering");
  expect(await matches("twos", { numbering: "twos" })).toBe("1:1 2:1 3:1 4:1 5:1");
});

test("a very large frame gets a mask of its own size", async () => {
  const wide = { width: 4800, height: 66 };
  await save("frames/1.png", bedOf(wide, [[2100, 21, 399, 21]]));
  await inspect("frames", { masks: "masks" });
  expect(await pixelsOf("masks/1.png")).toBe(`4800×66: ${maskOf(wide, [[2100, 21, 399, 21]]).data.join()}`);
});

test.each([
  [{ masks: "frames" }, "masks-over-input"],
  [{ masks: "link", reference: "plan" }, "masks-over-input"],
  [{ masks: "frames/1.png" }, "bad-folder"],
  [{ reference: "other" }, "no-references"],
  [{ reference: "." }, "no-images"],
  [{ reference: "nowhere" }, "bad-folder"],
  [{ corners: [0, 0, 200, 0, 200, 120] }, "bad-corners"],
  [{ corners: [0, 0, 200, 0, 0, 120, 200, 120] }, "bad-corners"],
  [{ corners: [0, 0, 2000, 0, 2000, 1200, 0, 1200] }, "bad-corners"],
])("refuses %o, and changes no input", async (options, code) => {
  await save("frames/1.png", bedOf(size, [block]));
  await save("plan/1.png", maskOf(size, []));
  await save("other/500.png", maskOf(size, []));
  symlinkSync(join(root, "plan"), join(root, "link"), "junction");
  const inputs = () => ["frames/1.png", "plan/1.png"].map((name) => readFileSync(join(root, name), "hex"));
  const before = inputs();
  await expect(inspect("frames", options)).rejects.toMatchObject({ name: "InputError", code });
  expect(inputs()).toEqual(before);
});
