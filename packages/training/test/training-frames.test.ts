import { combineSpans, countPixels, dilateSpans, paintSpans, SURFACE_DEFECTS } from "@bedtwin/scene";
import { Random } from "@bedtwin/synth-data";
import { expect, it } from "vitest";
import { BatchWriter } from "../src/train/crop.ts";
import { trainingFrames } from "../src/train/samples/training-frames.ts";

const GRID = { width: 256, height: 256, mmPerPx: 1 };

function meanUnder({ data }, spans) {
  const mask = paintSpans(spans, new Uint8Array(data.length), 256, 1);
  return data.reduce((sum, grey, at) => sum + grey * mask[at], 0) / countPixels(spans);
}

/** How bright a mask is beside the pixels just outside it. */
function contrast(bed, spans) {
  const ring = combineSpans(dilateSpans(spans, GRID, 2), spans, (near, inside) => (inside ? 0 : near));
  return meanUnder(bed, spans) / meanUnder(bed, ring);
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const frames = trainingFrames(3, 250);
const share = (test) => frames.filter(test).length / frames.length;
const shown = (frame, kind) => frame.defects.find((defect) => defect.kind === kind && defect.visible);

it("repeats for a seed, and differs for another", () => {
  const pixels = (some) => some.map(({ bed }) => Buffer.from(bed.data).toString("base64")).join();
  expect(pixels(trainingFrames(3, 8)) === pixels(frames.slice(0, 8))).toBe(true);
  expect(pixels(trainingFrames(4, 8)) === pixels(frames.slice(0, 8))).toBe(false);
});

it("mixes phases, healthy frames and every kind of defect", () => {
  expect(new Set(frames.map(({ bed }) => `${bed.width} ${bed.height} ${bed.data.length}`))).toEqual(
    new Set(["256 256 65536"]),
  );
  expect(share(({ phase }) => phase === "exposure")).toSatisfy((value) => value > 0.5 && value < 0.62);
  expect(share(({ defects }) => !defects.some(({ visible }) => visible))).toSatisfy(
    (value) => value > 0.3 && value < 0.6,
  );
  for (const kind of SURFACE_DEFECTS)
    expect(
      share((frame) => shown(frame, kind)),
      kind,
    ).toBeGreaterThan(0.02);
});

it("labels metal only after an exposure, and never under a defect", () => {
  expect(share(({ phase, metal }) => phase === "recoat" && metal.length > 0)).toBe(0);
  for (const { metal, defects } of frames) {
    for (const { spans } of defects.filter(({ visible }) => visible)) {
      // In an askew frame, two masks that meet may both claim the pixels along their border.
      const shared = countPixels(combineSpans(metal, spans, (a, b) => a && b));
      expect(shared).toBeLessThanOrEqual(0.02 * countPixels(metal));
    }
  }
});

it("puts labels where the image shows them", () => {
  const contrasts = (kind) =>
    frames
      .filter((frame) => shown(frame, kind))
      .map((frame) => contrast(frame.bed, shown(frame, kind).spans));
  expect(median(contrasts("debris"))).toBeLessThan(0.7);
  // A lifted edge is a dark lip or a bright face.
  expect(median(contrasts("super-elevation").map((ratio) => Math.abs(Math.log(ratio))))).toBeGreaterThan(0.1);
  expect(
    median(frames.filter(({ metal }) => metal.length > 0).map(({ bed, metal }) => contrast(bed, metal))),
  ).toBeGreaterThan(1.15);
});

it("never learns a slight fault without the frame before, and learns most others without it", () => {
  const writer = new BatchWriter({ crops: 1, sidePx: 32 }, 4, "class-weighted");
  const window = { left: 100, top: 100, flipX: false, flipY: false };
  const random = new Random(1, "crops");
  const shareWithBefore = (needsBefore) => {
    const own = frames.filter((frame) => frame.before && frame.needsBefore === needsBefore);
    const given = own.filter((frame) => {
      writer.write(0, frame, window, random);
      return writer.batch.before.some((value) => value !== 0);
    });
    return given.length / own.length;
  };
  expect(shareWithBefore(true)).toBe(1);
  expect(shareWithBefore(false)).toSatisfy((value) => value > 0.1 && value < 0.4);
});
