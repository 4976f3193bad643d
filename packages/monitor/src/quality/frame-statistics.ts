import { type GreyImage, median } from "@bedtwin/scene";

/** The statistics sample this many patches each way, each of 4 by 4 blocks of 2 by 2 pixels. */
export const TILES = 40;
const PATCH_PX = 8;
const BLOCKS = 16;
/** The share of the variance between neighbouring pixels that a sensor's noise leaves between blocks. */
const NOISE_IN_BLOCKS = 1 / 3;

/** What a few patches say of a whole frame, in greys. All but `tiles` and `blocks` are medians over the patches. */
export interface FrameStatistics {
  /** The mean of each patch, row by row. */
  tiles: Float32Array;
  /** Each block's difference from the mean of its patch. */
  blocks: Float32Array;
  level: number;
  /** How uneven the light is, as a share of the level. */
  spread: number;
  /** How much neighbouring pixels differ. It is 0 only in a noise-free rendered image. */
  noise: number;
  /** The texture beyond the sensor's noise: the powder's grain, which blur and fog take away. */
  detail: number;
}

export function frameStatistics({ width, height, data }: GreyImage): FrameStatistics {
  const tiles = new Float32Array(TILES ** 2);
  const blocks = new Float32Array(TILES ** 2 * BLOCKS);
  const steps = new Float32Array(TILES ** 2);
  for (let tile = 0; tile < tiles.length; tile++) {
    const left = Math.floor((((tile % TILES) + 0.5) / TILES) * (width - PATCH_PX));
    const top = Math.floor(((Math.floor(tile / TILES) + 0.5) / TILES) * (height - PATCH_PX));
    let sum = 0;
    let squares = 0;
    for (let block = 0; block < BLOCKS; block++) {
      const at = (top + 2 * (block >> 2)) * width + left + 2 * (block & 3);
      const mean = (data[at] + data[at + 1] + data[at + width] + data[at + width + 1]) / 4;
      blocks[tile * BLOCKS + block] = mean;
      sum += mean;
      squares += (data[at] - data[at + 1]) ** 2;
    }
    tiles[tile] = sum / BLOCKS;
    steps[tile] = squares / (2 * BLOCKS);
    for (let block = 0; block < BLOCKS; block++) blocks[tile * BLOCKS + block] -= tiles[tile];
  }
  const level = median(tiles);
  const spread = median(tiles.map((grey) => Math.abs(grey - level))) / Math.max(1, level);
  const noise = Math.sqrt(median(steps));
  return { tiles, blocks, level, spread, noise, detail: detailOf(blocks, noise) };
}

/** The detail that is new since an earlier layer. Powder is, and the texture of the bare plate is not. */
export function freshDetail(now: FrameStatistics, before: FrameStatistics): number {
  const changes = now.blocks.map((value, at) => (value - before.blocks[at]) / Math.SQRT2);
  return Math.min(now.detail, detailOf(changes, now.noise));
}

/** By what share the pattern of the light has changed, whatever its level. */
export function changeBetween(a: FrameStatistics, b: FrameStatistics): number {
  const gain = (a.level + 2) / (b.level + 2);
  return median(a.tiles.map((grey, at) => Math.abs((grey + 2) / (b.tiles[at] + 2) / gain - 1)));
}

function detailOf(blocks: Float32Array, noise: number): number {
  const variances = new Float32Array(TILES ** 2);
  for (let tile = 0, at = 0; tile < variances.length; tile++) {
    let squares = 0;
    for (const end = at + BLOCKS; at < end; at++) squares += blocks[at] * blocks[at];
    variances[tile] = squares / (BLOCKS - 1);
  }
  return Math.sqrt(Math.max(0, median(variances) - NOISE_IN_BLOCKS * noise ** 2));
}

/** Whether a frame has edges that only a lens in focus can draw. A few hot pixels are not enough. */
export function hasSharpEdges({ width, height, data }: GreyImage, noise: number): boolean {
  const kink = 6 + 20 * noise;
  let wanted = 20;
  for (let row = 1; row < height - 1; row += 2) {
    for (let at = row * width + 1, end = at + width - 2; at < end; at++) {
      const along = Math.abs(data[at - 1] - 2 * data[at] + data[at + 1]);
      const down = Math.abs(data[at - width] - 2 * data[at] + data[at + width]);
      if ((along >= kink || down >= kink) && --wanted === 0) return true;
    }
  }
  return false;
}
