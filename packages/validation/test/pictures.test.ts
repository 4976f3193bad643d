import { expect, it } from "vitest";
import { pictureKeeper } from "../src/run/pictures.ts";

const bed = { width: 16, height: 16, data: new Uint8Array(256).fill(128) };

async function keptLayers(layerCount, upTo, hasStreak = () => false) {
  const keep = pictureKeeper();
  const kept = [];
  for (let layer = 1; layer <= upTo; layer++) {
    const defects = hasStreak(layer) ? [{ kind: "streak", parts: [] }] : [];
    const result = { layer, phase: "recoat", judged: true, action: "continue", defects };
    if ((await keep({ job: { layerCount }, beds: [bed], result })).length > 0) kept.push(layer);
  }
  return kept;
}

it("keeps every layer of a short build", async () => {
  expect(await keptLayers(500, 5)).toEqual([1, 2, 3, 4, 5]);
});

it("keeps a long build's evenly spaced layers, and those where a finding begins or ends", async () => {
  expect(await keptLayers(5000, 30, (layer) => layer >= 13 && layer < 26)).toEqual([1, 10, 13, 20, 26, 30]);
});
