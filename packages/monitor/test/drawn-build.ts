import { Analyser } from "../src/pipeline/analyser.ts";
import { bedOf, GREY, spansOf, thresholdSegmenter } from "./drawing.ts";

/** 100 by 80 mm. */
export const grid = { width: 300, height: 240, mmPerPx: 1 / 3 };
export const block = [60, 60, 30, 30];
export const plan = [[...block, 1]];

export const lifted = [60, 60, 12, 8, GREY["super-elevation"]];
export const streak = (row) => [100, row, 200, 4, GREY.streak];
/** It stops short of the back, as a band across the whole bed in so dark a grey would be the recoater. */
export const shortFeed = (columns) => [300 - columns, 48, columns, 192, GREY["short-feed"]];

/** A build whose layers are drawn by the test, one call a frame. */
export function build(recoatDirection = "+x", policy = undefined) {
  const analyser = new Analyser(thresholdSegmenter, { grid, recoatDirection, policy });
  let [layer, attempt] = [0, 1];
  const look = (phase, boxes, reference) =>
    analyser.analyse({ layer, phase, attempt }, bedOf(grid, boxes), reference && spansOf(grid, reference));
  const next = (phase) => (boxes, reference) => {
    [layer, attempt] = [layer + 1, 1];
    return look(phase, boxes, reference);
  };
  const again = (boxes) => {
    attempt++;
    return look("recoat", boxes);
  };
  const skip = () => analyser.skip({ layer: ++layer, phase: "recoat", attempt: 1 }, "no frame came");
  return { expose: next("exposure"), recoat: next("recoat"), again, skip };
}

export async function frames(count, frame) {
  const results = [];
  for (let index = 0; index < count; index++) results.push(await frame(index));
  return results;
}

export async function actions(count, frame) {
  return (await frames(count, frame)).map(({ action }) => action);
}
