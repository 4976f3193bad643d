import { z } from "zod";
import { MAX_IMAGE_PIXELS, MAX_SIDE_PX } from "../image-limits.ts";
import type { Size } from "./resampler.ts";

const NEWTON_STEPS = 4;

const pixel = z.tuple([z.number(), z.number()]);
const term = z.number().min(-1).max(1);

/** How a camera sees the bed. Pixel positions count from the image's top left corner. */
export const calibrationSchema = z
  .strictObject({
    widthPx: z.int().min(16).max(MAX_SIDE_PX),
    heightPx: z.int().min(16).max(MAX_SIDE_PX),
    corners: z
      .tuple([pixel, pixel, pixel, pixel])
      .describe("Where the bed's corners appear, in pixels: back left, back right, front right, front left"),
    distortion: z
      .number()
      .min(-0.2)
      .max(0.5)
      .default(0)
      .describe("Radial lens distortion in the division model, at the image's corner; positive is barrel"),
    higherDistortion: z
      .tuple([term, term])
      .optional()
      .describe("The model's terms in the fourth and sixth power of the radius; none by default"),
    axisOffsetPx: pixel
      .optional()
      .describe("How far right of and below the image's centre the lens's axis lies; none by default"),
  })
  .refine(({ widthPx, heightPx }) => widthPx * heightPx <= MAX_IMAGE_PIXELS, {
    path: ["heightPx"],
    error: `makes a frame of more than the limit of ${MAX_IMAGE_PIXELS / 1e6} million pixels`,
  });
export type Calibration = z.output<typeof calibrationSchema>;

/** Maps a position, writing the result into `out` so that millions of calls allocate nothing. */
export type Projection = (x: number, y: number, out: Float64Array) => void;

/** Positions on the bed run from (0, 0) at the back left to (1, 1) at the front right. */
export function bedToImage(calibration: Calibration): Projection {
  const [a, b, c, d, e, f, g, h, i] = homography(calibration);
  const bend = bender(calibration);
  return (u, v, out) => {
    const w = g * u + h * v + i;
    bend((a * u + b * v + c) / w, (d * u + e * v + f) / w, out);
  };
}

/** The inverse of {@link bedToImage}. */
export function imageToBed(calibration: Calibration): Projection {
  const [a, b, c, d, e, f, g, h, i] = homography(calibration);
  const straighten = straightener(calibration);
  return (column, row, out) => {
    straighten(column, row, out);
    const x = out[0];
    const y = out[1];
    const w = (d * h - e * g) * x + (b * g - a * h) * y + (a * e - b * d);
    out[0] = ((e * i - f * h) * x + (c * h - b * i) * y + (b * f - c * e)) / w;
    out[1] = ((f * g - d * i) * x + (a * i - c * g) * y + (c * d - a * f)) / w;
  };
}

/** The area that the bed covers in the image, in square pixels. */
export function bedAreaPx({ corners: [a, b, c, d] }: Calibration): number {
  return Math.abs((c[0] - a[0]) * (d[1] - b[1]) - (d[0] - b[0]) * (c[1] - a[1])) / 2;
}

/** The mean size on the bed of one of the camera's pixels. */
export function rawMmPerPx({ camera, bedMm }: { camera: Calibration; bedMm: readonly number[] }): number {
  return Math.sqrt((bedMm[0] * bedMm[1]) / bedAreaPx(camera));
}

/** The calibration of a frame that is the bed, from edge to edge. */
export function wholeFrame({ width, height }: Size): Calibration {
  const corners: Calibration["corners"] = [
    [0, 0],
    [width, 0],
    [width, height],
    [0, height],
  ];
  return { widthPx: width, heightPx: height, corners, distortion: 0 };
}

/** The same camera, read out only in a window of its sensor. */
export function windowed(
  full: Calibration,
  { left, top, width, height }: Size & { left: number; top: number },
): Calibration {
  const { axisX, axisY } = inPixels(full);
  const [k2, k3] = full.higherDistortion ?? [0, 0];
  // The lens's terms are stated at the image's corner, which has come nearer.
  const scale = (width ** 2 + height ** 2) / (full.widthPx ** 2 + full.heightPx ** 2);
  return {
    widthPx: width,
    heightPx: height,
    corners: full.corners.map(([x, y]) => [x - left, y - top]) as Calibration["corners"],
    distortion: full.distortion * scale,
    higherDistortion: [k2 * scale ** 2, k3 * scale ** 3],
    axisOffsetPx: [axisX - left - width / 2, axisY - top - height / 2],
  };
}

/** The part of a calibration that does not change when the camera moves. */
export type LensSpec = Omit<Calibration, "corners">;

/** From a pixel to where a perfect lens would have put it, relative to the lens's axis. */
export function straightener(spec: LensSpec): Projection {
  const { axisX, axisY, k1, k2, k3 } = inPixels(spec);
  return (column, row, out) => {
    const x = column - axisX;
    const y = row - axisY;
    const square = x * x + y * y;
    const bend = 1 - square * (k1 + square * (k2 + square * k3));
    out[0] = x / bend;
    out[1] = y / bend;
  };
}

/** The inverse of {@link straightener}. */
export function bender(spec: LensSpec): Projection {
  const { axisX, axisY, k1, k2, k3 } = inPixels(spec);
  const steps = k2 === 0 && k3 === 0 ? 0 : NEWTON_STEPS;
  return (x, y, out) => {
    const straight = x * x + y * y;
    // Exact for the first term alone, and Newton's method takes in the others.
    let bend = 2 / (1 + Math.sqrt(Math.max(0, 1 + 4 * k1 * straight)));
    for (let step = 0; step < steps; step++) {
      const square = straight * bend * bend;
      const error = bend - 1 + square * (k1 + square * (k2 + square * k3));
      const slope = 1 + 2 * straight * bend * (k1 + square * (2 * k2 + 3 * square * k3));
      if (slope > 0.1) bend -= error / slope;
    }
    out[0] = axisX + x * bend;
    out[1] = axisY + y * bend;
  };
}

function inPixels(spec: LensSpec): Record<"axisX" | "axisY" | "k1" | "k2" | "k3", number> {
  const { widthPx, heightPx, distortion, higherDistortion = [0, 0], axisOffsetPx = [0, 0] } = spec;
  const corner = (widthPx ** 2 + heightPx ** 2) / 4;
  return {
    axisX: widthPx / 2 + axisOffsetPx[0],
    axisY: heightPx / 2 + axisOffsetPx[1],
    k1: distortion / corner,
    k2: higherDistortion[0] / corner ** 2,
    k3: higherDistortion[1] / corner ** 3,
  };
}

/** The perspective matrix, row by row, that takes the unit square to the bed's straightened corners. */
function homography(calibration: Calibration): number[] {
  const straighten = straightener(calibration);
  const [[x0, y0], [x1, y1], [x2, y2], [x3, y3]] = calibration.corners.map(([column, row]) => {
    const out = new Float64Array(2);
    straighten(column, row, out);
    return out;
  });
  const [skewX, skewY] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const determinant = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
  const g = (skewX * (y3 - y2) - skewY * (x3 - x2)) / determinant;
  const h = (skewY * (x1 - x2) - skewX * (y1 - y2)) / determinant;
  return [x1 - x0 + g * x1, x3 - x0 + h * x3, x0, y1 - y0 + g * y1, y3 - y0 + h * y3, y0, g, h, 1];
}
