import { type GreyImage, type Grid, imageToBed, SpanReader, type Spans, toSpans } from "@bedtwin/scene";
import type { BuildJob } from "../result.ts";

export type ZonedBed = Pick<BuildJob, "grid" | "calibration" | "bedShape" | "ignore">;

/** What is not to be judged, on the grid: the user's zones, and all beyond a round bed. Undefined if there is none. */
export function ignoredZones({ grid, calibration, bedShape, ignore = [] }: ZonedBed): Spans | undefined {
  if (bedShape !== "round" && ignore.length === 0) return undefined;
  const { width, height } = grid;
  const pixels = new Uint8Array(width * height);
  const fill = (row: number, from: number, to: number): void => {
    const [start, end] = [from, to].map((x) => row * width + Math.max(0, Math.min(width, Math.round(x))));
    pixels.fill(1, start, end);
  };
  for (let row = 0; bedShape === "round" && row < height; row++) {
    const halfChord = (width / 2) * Math.sqrt(1 - ((2 * row + 1) / height - 1) ** 2);
    fill(row, 0, width / 2 - halfChord);
    fill(row, width / 2 + halfChord, width);
  }
  const toBed = imageToBed(calibration);
  const place = new Float64Array(2);
  for (const polygon of ignore) {
    const points = Array.from({ length: polygon.length / 2 }, (_, at) => {
      toBed(polygon[2 * at], polygon[2 * at + 1], place);
      return [place[0] * width, place[1] * height];
    });
    for (let row = 0; row < height; row++) {
      const crossings = crossingsAt(row + 0.5, points);
      for (let at = 0; at < crossings.length; at += 2) fill(row, crossings[at], crossings[at + 1]);
    }
  }
  return toSpans(pixels, width);
}

function crossingsAt(y: number, points: number[][]): number[] {
  return points
    .flatMap(([x0, y0], at) => {
      const [x1, y1] = points[(at + 1) % points.length];
      return y0 < y === y1 < y ? [] : x0 + ((y - y0) / (y1 - y0)) * (x1 - x0);
    })
    .sort((a, b) => a - b);
}

/**
 * Returns what paints over the zones of a bed with a mirror image of the powder beside them. A flat grey would
 * make edges, and what is really there would upset the lighting and the checks of the camera.
 */
export function zoneCover(zones: Spans, { width, height }: Grid): (bed: GreyImage) => GreyImage {
  const sources = Int32Array.from({ length: width * height }, (_, at) => at);
  const isCovered = new Uint8Array(width * height);
  for (const run = new SpanReader(zones); run.next();)
    isCovered.fill(1, run.row * width + run.start, run.row * width + run.end);
  for (let row = 0; row < height; row++) mirrorAlong(sources, isCovered, row * width, 1, width);
  for (let column = 0; column < width; column++) mirrorAlong(sources, isCovered, column, width, height);
  return (bed) => {
    const data = new Uint8Array(bed.data);
    for (const run = new SpanReader(zones); run.next();) {
      for (let at = run.row * width + run.start, end = at + run.end - run.start; at < end; at++)
        data[at] = bed.data[sources[at]];
    }
    return { width, height, data };
  };
}

/** Gives each covered pixel of one row or column a source. A line that is covered from end to end is left as it is. */
function mirrorAlong(
  sources: Int32Array,
  isCovered: Uint8Array,
  first: number,
  step: number,
  length: number,
): void {
  const free: number[] = [];
  for (let at = 0; at < length; at++) if (!isCovered[first + at * step]) free.push(at);
  for (let at = 0, next = 0; at < length && free.length > 0; at++) {
    if (free[next] === at) {
      next++;
      continue;
    }
    const [before, after] = [at - (free[next - 1] ?? -Infinity), (free[next] ?? Infinity) - at];
    const turned = (before <= after ? next - before : next + after - 1) + 2 * length * free.length;
    const folded = turned % (2 * free.length);
    const source = free[folded < free.length ? folded : 2 * free.length - 1 - folded];
    sources[first + at * step] = sources[first + source * step];
    isCovered[first + at * step] = 0;
  }
}
