import { Random } from "../random.ts";

/** The tile is this many pixels along each side, and repeats. */
export const CLOD_TILE_PX = 128;

const tiles = new Map<number, Float32Array>();

/** The height of a heap of round clods about so wide, in pixels, with a mean of 0. */
export function clodTile(widthPx: number): Float32Array {
  // Sizes are rounded to steps of a quarter, so that there are few tiles however many looks there are.
  const step = Math.round(Math.log(Math.min(64, Math.max(2, widthPx))) / Math.log(1.25));
  if (!tiles.has(step)) tiles.set(step, heapClods(1.25 ** step / 2, new Random(0, "clods", step)));
  return tiles.get(step)!;
}

function heapClods(usualRadius: number, random: Random): Float32Array {
  const heights = new Float32Array(CLOD_TILE_PX * CLOD_TILE_PX);
  const wrap = CLOD_TILE_PX - 1;
  for (let left = (0.7 * heights.length) / usualRadius ** 2; left > 0; left--) {
    const radius = usualRadius * random.between(0.5, 1.3);
    const [x, y, base] = [
      CLOD_TILE_PX * random.next(),
      CLOD_TILE_PX * random.next(),
      0.4 * radius * random.next(),
    ];
    for (let row = Math.ceil(y - radius); row < y + radius; row++) {
      for (let column = Math.ceil(x - radius); column < x + radius; column++) {
        const inside = 1 - ((column - x) ** 2 + (row - y) ** 2) / radius ** 2;
        const at = (row & wrap) * CLOD_TILE_PX + (column & wrap);
        if (inside > 0) heights[at] = Math.max(heights[at], (base + 0.6 * radius) * Math.sqrt(inside));
      }
    }
  }
  const mean = heights.reduce((sum, height) => sum + height) / heights.length;
  return heights.map((height) => height - mean);
}
