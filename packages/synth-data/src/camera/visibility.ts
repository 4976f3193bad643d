import {
  combineSpans,
  countPixels,
  dilateSpans,
  type GreyImage,
  shiftSpans,
  SpanReader,
  type Spans,
  subtractSpans,
} from "@bedtwin/scene";
import { POWDER, type Reflectance } from "./reflectance.ts";

const LEAST_CONTRAST = 0.03;
const LEAST_SIGNAL_TO_NOISE = 6;
const SURROUNDINGS_PX = 3;

/** Large masks are judged on about this many of their pixels. */
const SAMPLES = 500;

/** Below these, the least contrast is about half a grey level, and above them it is lost in white. */
const USABLE_GREYS = [20, 250];

type Picture = Pick<Reflectance, "grid" | "values">;

/** A bed as a camera has it before it. */
export interface CameraView extends Picture {
  /** The share of a contrast that reaches the sensor. */
  contrast: number;
  /** Of grain and noise together, as a share of the powder's brightness. */
  noise: number;
}

/**
 * Whether a mask is at least 2 pixels wide, and differs from its surroundings by 3% and by 6 times the noise
 * averaged over its area. Lighter and darker pixels both count, as ripples have no mean contrast.
 */
export function standsOut(spans: Spans, sight: CameraView): boolean {
  if (!isTwoPixelsWide(spans, sight)) return false;
  const background = medianOf(ringOf(spans, sight), sight) ?? POWDER;
  const inside = sample(spans, sight);
  const total = inside.reduce((sum, value) => sum + Math.abs(value - background), 0);
  const difference = (sight.contrast * total) / inside.length;
  const noise = POWDER * sight.noise;
  return (
    difference >= LEAST_CONTRAST * background &&
    difference >= (LEAST_SIGNAL_TO_NOISE * noise) / Math.sqrt(countPixels(spans))
  );
}

/** Whether a mask of a finished frame, or else what is round it, is clear of both black and white. */
export function isWellLit(spans: Spans, { width, height, data }: GreyImage): boolean {
  const frame = { grid: { width, height, mmPerPx: 1 }, values: data };
  const isUsable = (grey = 0): boolean => grey >= USABLE_GREYS[0] && grey <= USABLE_GREYS[1];
  return isUsable(medianOf(spans, frame)) || isUsable(medianOf(ringOf(spans, frame), frame));
}

function ringOf(spans: Spans, { grid }: Picture): Spans {
  return subtractSpans(dilateSpans(spans, grid, SURROUNDINGS_PX), spans);
}

function medianOf(spans: Spans, picture: Picture): number | undefined {
  const values = sample(spans, picture).sort();
  return values[values.length >> 1];
}

function isTwoPixelsWide(spans: Spans, { grid }: CameraView): boolean {
  const twoRows = combineSpans(spans, shiftSpans(spans, grid, 0, 1), (a, b) => (a && b ? 1 : 0));
  for (const run = new SpanReader(twoRows); run.next();) if (run.end - run.start >= 2) return true;
  return false;
}

function sample(spans: Spans, { values, grid }: Picture): Uint8Array {
  // An irrational step cannot fall in time with a regular pattern.
  const step = Math.max(1, (countPixels(spans) / SAMPLES) * Math.SQRT1_2);
  const picked: number[] = [];
  for (let next = 0, run = new SpanReader(spans); run.next();) {
    const first = run.row * grid.width + run.start;
    const length = run.end - run.start;
    for (; next < length; next += step) picked.push(values[first + Math.floor(next)]);
    next -= length;
  }
  return Uint8Array.from(picked);
}
