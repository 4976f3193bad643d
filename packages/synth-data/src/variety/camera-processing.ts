import { clamp, type GreyImage } from "@bedtwin/scene";
import type { Random } from "../random.ts";
import { addJpegBlocks } from "./jpeg-blocks.ts";

/** The powder's grey is judged from about this many pixels. */
const SAMPLES = 1000;

/** What a camera's lens and software, and whoever saved its frames, may have done to them. */
export function addCameraProcessing(image: GreyImage, random: Random): void {
  if (random.chance(0.2)) softenOneSide(image, random);
  if (random.chance(0.3)) {
    const share = random.chance(0.3) ? -random.between(0.2, 1) : random.between(0.3, 0.8);
    mixWithNeighbours(image, () => share);
  }
  if (random.chance(0.35)) addJpegBlocks(image, random.integer(35, 95));
}

/** An oblique camera has only part of the bed in focus, so the grain fades towards one side. */
function softenOneSide(image: GreyImage, random: Random): void {
  const { width, height } = image;
  const [heading, reachPx] = [random.between(0, 2 * Math.PI), width * random.between(0.2, 0.8)];
  const [perColumn, perRow] = [Math.cos(heading) / reachPx, Math.sin(heading) / reachPx];
  mixWithNeighbours(image, (column, row) =>
    clamp(0.4 + (column - width / 2) * perColumn + (row - height / 2) * perRow, 0, 0.8),
  );
}

/** Moves each pixel towards the mean of its four neighbours. A negative share sharpens. */
function mixWithNeighbours(
  { width, height, data }: GreyImage,
  shareAt: (column: number, row: number) => number,
): void {
  const [before, after] = [data.slice(), new Uint8ClampedArray(data.buffer, data.byteOffset, data.length)];
  for (let row = 1; row < height - 1; row++) {
    for (let column = 1, at = row * width + 1; column < width - 1; column++, at++) {
      const around = (before[at - 1] + before[at + 1] + before[at - width] + before[at + width]) / 4;
      after[at] = before[at] + shareAt(column, row) * (around - before[at]);
    }
  }
}

/** Gives the frame another gamma and exposure. Training does this to each crop itself. */
export function varyContrast({ data }: GreyImage, random: Random): void {
  if (random.chance(0.6)) return;
  const [contrast, level] = [random.logBetween(0.6, 2.2), random.between(0.65, 1.1)];
  const step = Math.ceil(data.length / SAMPLES) | 1;
  const samples = Uint8Array.from({ length: data.length / step }, (_, at) => data[at * step]).sort();
  const middle = Math.max(1, samples[samples.length >> 1]);
  const table = Uint8ClampedArray.from(
    { length: 256 },
    (_, grey) => level * middle * (grey / middle) ** contrast,
  );
  for (let at = 0; at < data.length; at++) data[at] = table[data[at]];
}
