import { countPixels } from "@bedtwin/scene";
import { expect, test } from "vitest";
import { Analyser } from "../src/pipeline/analyser.ts";
import { bedOf, spansOf, thresholdSegmenter } from "./drawing.ts";
import { block, grid, plan } from "./drawn-build.ts";

async function measure(annotation, boxes, reference = plan) {
  const analyser = new Analyser(thresholdSegmenter, { grid, recoatDirection: "+x", annotation });
  const moment = { layer: 1, phase: "exposure", attempt: 1 };
  const result = await analyser.analyse(moment, bedOf(grid, boxes), spansOf(grid, reference));
  return { ...result, pixels: result.parts.map(({ areaMm2 }) => Math.round(areaMm2 / grid.mmPerPx ** 2)) };
}

test("7x7 keeps what lies within three pixels of a part, corners too, and tracking keeps all of it", async () => {
  const moved = (px) => [[60 + px, 60 + px, 30, 30]];
  expect((await measure("7x7", moved(3))).pixels).toEqual([30 * 30]);
  expect((await measure("7x7", moved(4))).pixels).toEqual([29 * 29]);
  const far = await measure("7x7", moved(13));
  expect(far.pixels).toEqual([20 * 20]);
  expect(far.parts[0].centroidDistanceMm).toBeCloseTo((8 * Math.SQRT2) / 3);
  expect(countPixels(far.observed)).toBe(30 * 30);
  expect(far.defects.map(({ parts }) => parts)).toEqual([[1], []]);
  expect((await measure(undefined, moved(13))).pixels).toEqual([30 * 30]);
});

test("7x7 counts the metal between two close parts for both", async () => {
  const neighbour = [92, 60, 30, 30];
  const both = [
    [block, neighbour],
    [...plan, [...neighbour, 2]],
  ];
  expect((await measure("7x7", ...both)).pixels).toEqual([31 * 30, 31 * 30]);
  expect((await measure("tracking", ...both)).pixels).toEqual([30 * 30, 30 * 30]);
});
