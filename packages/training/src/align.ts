import { Alignment, type Displacement, fitLighting, removeLighting, shiftOf } from "@bedtwin/monitor";
import { clamp, type GreyImage, type Grid, SpanReader, type Spans } from "@bedtwin/scene";

/** A frame on the bed's grid, and where its layer's parts were planned. */
export interface PlannedFrame {
  bed: GreyImage;
  metal: Spans;
}

const REACH_MM = 2;
const TILE_PX = 48;

/** A pixel's difference from powder counts up to this, so that glints do not pull a part towards the lamp. */
const MOST_CONTRAST = 0.4;

/**
 * A scale or rotation of one pixel must improve the score by this share, since a few parts are not enough to determine
 * them.
 */
const REGULARISATION = 0.0002;

/**
 * Finds the one shift, stretch and turn that lays a build's references over what differs most from powder. The
 * monitor's `fitDisplacement` needs a model's masks for that, and the model may be poor on this machine.
 */
export function measureMisalignment(frames: readonly PlannedFrame[], grid: Grid): Alignment {
  const reach = 1 + Math.max(4, Math.ceil(REACH_MM / grid.mmPerPx));
  const side = 2 * reach + 1;
  const tiles = [...evidenceByTile(frames, grid, reach).values()];
  const score = (fit: Displacement): number => {
    let sum = 0;
    for (const { x, y, byShift } of tiles) {
      const [across, down] = shiftOf(fit, x, y).map((shift) => clamp(shift + reach, 1, side - 2.001));
      sum += cubic((row) => cubic((column) => byShift[row * side + column], across), down);
    }
    return sum * (1 - REGULARISATION * (fit[1] ** 2 + fit[2] ** 2 + fit[4] ** 2 + fit[5] ** 2));
  };
  const best = (fits: Displacement[]): Displacement =>
    fits.map((fit) => ({ fit, score: score(fit) })).reduce((a, b) => (b.score > a.score ? b : a)).fit;

  const shifts = Array.from({ length: side * side }, (_, at): Displacement => {
    return [(at % side) - reach, 0, 0, Math.floor(at / side) - reach, 0, 0];
  });
  let fit = best([[0, 0, 0, 0, 0, 0], ...shifts]);
  for (let step = 1; step >= 1 / 8;) {
    // The three terms of one axis move together, as a stretch about another point is also a shift.
    const moves = Array.from({ length: 54 }, (_, move) => {
      const first = move < 27 ? 0 : 3;
      const change = (term: number): number => (Math.floor(move / 3 ** (term - first)) % 3) - 1;
      return fit.map((value, term) =>
        term >= first && term < first + 3 ? value + step * change(term) : value,
      );
    });
    const next = best([fit, ...(moves as Displacement[])]);
    if (next === fit) step /= 2;
    fit = next;
  }
  return new Alignment(grid, fit);
}

/** Catmull-Rom interpolation. Straight lines would put every peak at a whole pixel. */
function cubic(value: (index: number) => number, place: number): number {
  const [index, t] = [Math.floor(place), place % 1];
  const [a, b, c, d] = [value(index - 1), value(index), value(index + 1), value(index + 2)];
  return b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

interface Tile {
  /** Its centre, from -1 to 1 over the bed. */
  x: number;
  y: number;
  /** The contrast under its planned pixels, for each whole shift. */
  byShift: Float64Array;
}

function evidenceByTile(
  frames: readonly PlannedFrame[],
  { width, height }: Grid,
  reach: number,
): Map<number, Tile> {
  const tiles = new Map<number, Tile>();
  const tileAt = (column: number, row: number): Tile => {
    const [x, y] = [column, row].map((place) => (Math.floor(place / TILE_PX) + 0.5) * TILE_PX);
    const key = y * (width + TILE_PX) + x;
    if (!tiles.has(key)) {
      const byShift = new Float64Array((2 * reach + 1) ** 2);
      tiles.set(key, { x: (2 * x) / width - 1, y: (2 * y) / height - 1, byShift });
    }
    return tiles.get(key)!;
  };
  const sums = new Float32Array(width * height);
  for (const { bed, metal } of frames) {
    removeLighting(bed, fitLighting(bed), sums, width);
    for (let at = 0; at < sums.length; at++) {
      sums[at] = Math.min(MOST_CONTRAST, Math.abs(sums[at])) + (at % width > 0 ? sums[at - 1] : 0);
    }
    for (const run = new SpanReader(metal); run.next();) {
      const row = run.row;
      if (row < reach || row >= height - reach) continue;
      const last = Math.min(run.end, width - reach);
      for (let start = Math.max(run.start, reach + 1), end; start < last; start = end) {
        end = Math.min(last, (Math.floor(start / TILE_PX) + 1) * TILE_PX);
        const { byShift } = tileAt(start, row);
        for (let down = -reach, shift = 0; down <= reach; down++) {
          for (let across = -reach; across <= reach; across++) {
            const before = (row + down) * width + across - 1;
            byShift[shift++] += sums[before + end] - sums[before + start];
          }
        }
      }
    }
  }
  return tiles;
}
