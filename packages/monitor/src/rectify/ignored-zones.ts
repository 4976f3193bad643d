import {
  type GreyImage,
  type Grid,
  imageToBed,
  SpanReader,
  type Spans,
  SpanWriter,
  uniteSpans,
} from "@bedtwin/scene";
import type { BuildJob } from "../result.ts";
import { polygonSpans } from "./polygon-spans.ts";

export type ZonedBed = Pick<BuildJob, "grid" | "calibration" | "bedShape" | "ignore" | "reviewedZones">;

/** What is not to be judged, on the grid: the user's zones, and all beyond a round bed. Undefined if there is none. */
export function ignoredZones(bed: ZonedBed): Spans | undefined {
  const { grid, calibration, bedShape, ignore = [], reviewedZones = [] } = bed;
  if (bedShape !== "round" && ignore.length + reviewedZones.length === 0) return undefined;
  const { width, height } = grid;
  const beyond = new SpanWriter();
  for (let row = 0; bedShape === "round" && row < height; row++) {
    const halfChord = (width / 2) * Math.sqrt(1 - ((2 * row + 1) / height - 1) ** 2);
    const [start, end] = [width / 2 - halfChord, width / 2 + halfChord].map(Math.round);
    if (start > 0) beyond.add(row, 0, start, 1);
    if (end < width) beyond.add(row, end, width, 1);
  }
  const toBed = imageToBed(calibration);
  const place = new Float64Array(2);
  const onGrid = ignore.map((polygon) =>
    Array.from({ length: polygon.length / 2 }, (_, at) => {
      toBed(polygon[2 * at], polygon[2 * at + 1], place);
      return [place[0] * width, place[1] * height];
    }).flat(),
  );
  return uniteSpans([beyond.finish(), polygonSpans([...onGrid, ...reviewedZones], grid)]);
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
