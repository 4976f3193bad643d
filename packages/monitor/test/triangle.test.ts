import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { encodeGrey } from "@bedtwin/scene";
import seedrandom from "seedrandom";
import { expect, onTestFinished, test } from "vitest";
import { inspectFolder } from "../src/pipeline/inspect-folder.ts";
import { draw } from "./drawing.ts";

const SIDE = 750;
const FRAMES = 100;

/** 90 pixels wide, so that the last frames do not touch the reference at all. */
function triangle(drift, background, value) {
  const rows = Array.from({ length: 90 }, (_, row) => [
    300 + drift - (row >> 1),
    330 + row,
    row + 1,
    1,
    value,
  ]);
  return draw(new Uint8Array(SIDE * SIDE).fill(background), SIDE, rows);
}

test("the shipped model measures the paper's drifting triangle", async () => {
  const root = mkdtempSync(join(tmpdir(), "bedtwin-triangle-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const save = async (name, data) =>
    writeFileSync(join(root, name), await encodeGrey({ width: SIDE, height: SIDE, data }, "png"));
  const random = seedrandom("triangle");
  const gaussian = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const noise = Float32Array.from({ length: 2 * SIDE * SIDE }, gaussian);

  mkdirSync(join(root, "frames"));
  await save("reference.png", triangle(0, 0, 255));
  for (let drift = 0; drift < FRAMES; drift++) {
    const [sigma, first] = [drift % 11, Math.floor(random() * SIDE * SIDE)];
    const pixels = new Uint8ClampedArray(triangle(drift, 128, 235));
    for (let at = 0; at < pixels.length; at++) pixels[at] += sigma * noise[first + at];
    await save(`frames/${drift + 1}.png`, new Uint8Array(pixels.buffer));
  }

  const reference = join(root, "reference.png");
  const { frames } = await inspectFolder(join(root, "frames"), {
    phase: "exposure",
    bedMm: 250,
    recoatAxis: "x",
    reference,
  });
  expect(frames).toHaveLength(FRAMES);
  for (const [drift, { parts }] of frames.entries()) {
    const [{ areaMm2, referenceAreaMm2, centroidDistanceMm }] = parts;
    expect(areaMm2 / referenceAreaMm2, `area at ${drift} px`).toBeGreaterThanOrEqual(0.9935);
    expect(areaMm2 / referenceAreaMm2, `area at ${drift} px`).toBeLessThanOrEqual(1.013);
    expect(Math.abs(3 * centroidDistanceMm - drift), `centroid at ${drift} px`).toBeLessThanOrEqual(0.5);
  }
  expect(frames[0].action).toBe("continue");
  expect(frames.at(-1).defects).toMatchObject([{ kind: "deviation", parts: [1] }]);
});
