import type { GreyImage } from "@bedtwin/scene";
import { saturating } from "../camera/saturating.ts";
import type { Random } from "../random.ts";
import { addJpegBlocks } from "./jpeg-blocks.ts";

/** The powder's grey is judged from about this many pixels. */
const SAMPLES = 1000;

/** Shares are whole numbers, with this for 1. */
const WHOLE_SHARE = 1 << 12;

/** What a camera's lens and software, and whoever saved its frames, may have done to them. */
export function addCameraProcessing(image: GreyImage, random: Random): void {
  if (random.chance(0.2)) softenOneSide(image, random);
  if (random.chance(0.3)) {
    const share = random.chance(0.3) ? -random.between(0.2, 1) : random.between(0.3, 0.8);
    mixWithNeighbours(image, (shares) => shares.fill(share * WHOLE_SHARE));
  }
  if (random.chance(0.35)) addJpegBlocks(image, random.integer(35, 95));
}

/** An oblique camera has only part of the bed in focus, so the grain fades towards one side. */
function softenOneSide(image: GreyImage, random: Random): void {
  const { width, height } = image;
  const [heading, reachPx] = [random.between(0, 2 * Math.PI), width * random.between(0.2, 0.8)];
  const [perColumn, perRow] = [Math.cos(heading) / reachPx, Math.sin(heading) / reachPx];
  mixWithNeighbours(image, (shares, row) => {
    const first = 0.4 - (width / 2) * perColumn + (row - height / 2) * perRow;
    for (let column = 0; column < shares.length; column++) {
      const share = first + column * perColumn;
      shares[column] = WHOLE_SHARE * (share < 0 ? 0 : share > 0.8 ? 0.8 : share);
    }
  });
}

/** Moves each pixel a share of the way to the mean of its four neighbours. A negative share sharpens. */
function mixWithNeighbours(
  { width, height, data }: GreyImage,
  setShares: (shares: Int32Array, row: number) => void,
): void {
  const [before, after, shares] = [data.slice(), saturating(data), new Int32Array(width)];
  for (let row = 1; row < height - 1; row++) {
    setShares(shares, row);
    mixRow(before, after, row * width, shares);
  }
}

function mixRow(before: Uint8Array, after: Uint8ClampedArray, first: number, shares: Int32Array): void {
  const width = shares.length;
  let left = before[first];
  let here = before[first + 1];
  for (let column = 1, at = first + 1; column < width - 1; column++, at++) {
    const right = before[at + 1];
    const fourSteps = left + right + before[at - width] + before[at + width] - 4 * here;
    after[at] = here + ((Math.imul(shares[column], fourSteps) + 2 * WHOLE_SHARE) >> 14);
    left = here;
    here = right;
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
  lookUp(data, table);
}

function lookUp(data: Uint8Array, table: Uint8ClampedArray): void {
  for (let at = 0; at < data.length; at++) data[at] = table[data[at]];
}
