import { radians, type Spans, SpanWriter } from "@bedtwin/scene";
import type { Random } from "../random.ts";
import { distanceTransform } from "./distance-transform.ts";
import type { Lanes } from "./lanes.ts";
import { forEachRun, whereBetween } from "./masks.ts";
import type { HeightPatch } from "./stroke.ts";
import type { Surface } from "./surface.ts";
import { SmoothNoise } from "./smooth-noise.ts";

/** A hollow is a pit from this depth. */
export const PIT_UM = 120;

/** A wall falls at least this far for each unit of width. */
const WALL_SLOPE = 0.15;

/** Where the powder has been running out, and how deep that has dug. */
export interface PitExtent {
  /** The share of the stroke that the powder covers in the worst lane. */
  reach: number;
  /** That lane, and the number of lanes to each side that are short as well. */
  lane: number;
  halfWidth: number;
  depthUm: number;
}

/** The pit that hundreds of short strokes would leave, shaped at once. */
export function shapePit(lanes: Lanes, extent: PitExtent, random: Random): HeightPatch {
  const { grid } = lanes;
  const inside = outline(lanes, extent, random);
  const umPerPx = Math.tan(radians(random.between(24, 38))) * 1000 * grid.mmPerPx;
  const wallPx = extent.depthUm / umPerPx;
  const distances = distanceTransform(inside, grid);
  const drops = terraced(distances, grid.width, wallPx, random);
  if (random.chance(0.55)) addFans(drops, distances, grid.width, wallPx, random);
  const heightUm = new Float32Array(drops.length);
  // The mean with the four neighbours takes out the steps of the rim's pixels.
  for (let row = 0, at = 0; row < grid.height; row++) {
    const [up, down] = [row > 0 ? grid.width : 0, row < grid.height - 1 ? grid.width : 0];
    for (let column = 0; column < grid.width; column++, at++) {
      if (inside[at] === 0) continue;
      const beside = drops[at - +(column > 0)] + drops[at + +(column < grid.width - 1)];
      heightUm[at] = -0.2 * umPerPx * (drops[at] + beside + drops[at - up] + drops[at + down]);
    }
  }
  const wholeBed = lanes.spans([0, lanes.count], () => 0);
  return { spans: whereBetween(wholeBed, grid.width, inside, 1), heightUm };
}

/** The sloping pixels of a hollow, or nothing if it is no pit. */
export function wallsOf(hollow: Spans, { heightUm, grid }: Surface): Spans | undefined {
  const { width, mmPerPx } = grid;
  const stepUm = WALL_SLOPE * 1000 * mmPerPx;
  const writer = new SpanWriter();
  forEachRun(hollow, width, (first, end, row) => {
    const up = row > 0 ? width : 0;
    for (let index = first, column = first - row * width; index < end; index++, column++) {
      const here = heightUm[index];
      if (here > -PIT_UM) continue;
      const fall = Math.abs(here - heightUm[index - up]) + Math.abs(here - heightUm[index - +(column > 0)]);
      if (fall >= stepUm) writer.add(row, column, column + 1, 1);
    }
  });
  const walls = writer.finish();
  return walls.length > 0 ? walls : undefined;
}

/** 1 where no powder arrives: a wedge that points up the stroke, with a scallop for each row of parts before it. */
function outline(lanes: Lanes, { reach, lane: worst, halfWidth }: PitExtent, random: Random): Uint8Array {
  const { count, steps } = lanes;
  const inside = new Uint8Array(count * steps);
  const bend = random.pick([1, random.between(0.7, 2), random.between(2, 6)]);
  const scallopPx = random.logBetween(25, 110);
  const scallopDepthPx = random.chance(0.45) ? scallopPx * random.logBetween(0.2, 1.6) : 0;
  const phase = random.between(0, Math.PI);
  const [wavy, ragged] = [new SmoothNoise(40, random), new SmoothNoise(5, random)];
  const [wavyPx, raggedPx] = [random.logBetween(0.2, 4), random.logBetween(0.1, 2)];
  const mostStray = Math.ceil(2.3 * (wavyPx + raggedPx));
  // The powder that earlier strokes heaped at the far end can close a narrow pit.
  const isClosed = halfWidth < count && random.chance(0.35);
  const [farEnd, farSlant] = [
    steps * (reach + (1 - reach) * random.between(0.5, 0.95)),
    0.4 * random.normal(),
  ];
  const fronts = Float32Array.from({ length: 3 * count }, (_, at) => {
    const lane = at - count;
    const scallop = Math.abs(Math.sin((Math.PI * lane) / scallopPx + phase));
    const taper = Math.abs((lane - worst) / halfWidth) ** bend;
    return steps * (reach + (1 - reach) * taper) + scallopDepthPx * scallop;
  });
  for (let lane = 0; lane < count; lane++) {
    const end = isClosed ? farEnd + farSlant * (lane - worst) : Infinity;
    const nearby = fronts.subarray(Math.max(0, count + lane - mostStray), count + lane + mostStray + 2);
    const [earliest, latest] = [Math.min(...nearby) - mostStray, Math.max(...nearby) + mostStray];
    for (let step = Math.max(0, Math.floor(earliest)); step < Math.min(steps, end + mostStray); step++) {
      const isNearRim = step < latest || step > end - mostStray;
      const stray = isNearRim ? wavyPx * wavy.at(step, lane) + raggedPx * ragged.at(step, lane) : 0;
      const aside = Math.max(0, Math.min(fronts.length - 1.001, count + lane + stray));
      const before = fronts[aside | 0];
      const front = before + (fronts[(aside | 0) + 1] - before) * (aside % 1);
      if (step - stray >= front && step + stray < end) inside[lanes.index(lane, step)] = 1;
    }
  }
  return inside;
}

/** How far each pixel lies down a wall, in pixels. A stroke that once reached further has left a bench in it. */
function terraced(distances: Float32Array, width: number, wallPx: number, random: Random): Float32Array {
  const benches = Array.from({ length: random.pick([0, 0, 0, 1, 2, 3, 3, 4]) }, () => ({
    downPx: wallPx * random.between(0.1, 0.9),
    widthPx: random.logBetween(2.5, 14),
    wander: new SmoothNoise(20, random),
  })).sort((a, b) => a.downPx - b.downPx);
  const unevenness = random.between(0.05, 0.3);
  const floor = new SmoothNoise(20, random);
  const drops = new Float32Array(distances.length);
  for (let at = 0; at < drops.length; at++) {
    let drop = distances[at];
    if (drop === 0) continue;
    const row = (at / width) | 0;
    const column = at - row * width;
    for (let bench = 0; bench < benches.length && drop > benches[bench].downPx; bench++) {
      const { downPx, widthPx, wander } = benches[bench];
      drop = Math.max(downPx, drop - widthPx * Math.max(0, 1 + unevenness * wander.at(column, row)));
    }
    drops[at] = Math.min(drop, wallPx + unevenness * floor.at(column, row));
  }
  return drops;
}

/** Lays the cones of small avalanches against the walls. */
function addFans(
  drops: Float32Array,
  distances: Float32Array,
  width: number,
  wallPx: number,
  random: Random,
): void {
  const height = drops.length / width;
  const spacingPx = Math.max(8, wallPx * random.between(0.5, 1.5));
  for (let tries = drops.length / spacingPx ** 2; tries > 0; tries--) {
    const [x, y] = [random.integer(0, width - 1), random.integer(0, height - 1)];
    const apex = y * width + x;
    if (distances[apex] < 2 || distances[apex] > 0.8 * wallPx) continue;
    const topPx = Math.max(1, drops[apex] - wallPx * random.between(0.08, 0.3));
    const radius = Math.ceil(wallPx - topPx);
    for (let row = Math.max(0, y - radius); row <= Math.min(height - 1, y + radius); row++) {
      for (let column = Math.max(0, x - radius); column <= Math.min(width - 1, x + radius); column++) {
        const drop = topPx + Math.sqrt((column - x) ** 2 + (row - y) ** 2 + 4);
        if (drop < drops[row * width + column]) drops[row * width + column] = drop;
      }
    }
  }
}
