import { z } from "zod";

const pixel = z.tuple([z.number(), z.number()]);

/** How a camera sees the bed. Pixel positions count from the image's top left corner. */
export const calibrationSchema = z.strictObject({
  widthPx: z.int().min(16).max(16_384),
  heightPx: z.int().min(16).max(16_384),
  corners: z
    .tuple([pixel, pixel, pixel, pixel])
    .describe("Where the bed's corners appear, in pixels: back left, back right, front right, front left"),
  distortion: z
    .number()
    .min(-0.2)
    .max(0.2)
    .default(0)
    .describe("Radial lens distortion in the division model, at the image's corner; positive is barrel"),
});
export type Calibration = z.output<typeof calibrationSchema>;

/** Maps a position, writing the result into `out` so that millions of calls allocate nothing. */
export type Projection = (x: number, y: number, out: Float64Array) => void;

/** Positions on the bed run from (0, 0) at the back left to (1, 1) at the front right. */
export function bedToImage(calibration: Calibration): Projection {
  const [a, b, c, d, e, f, g, h, i] = homography(calibration);
  const { centreX, centreY, k } = lens(calibration);
  return (u, v, out) => {
    const w = g * u + h * v + i;
    const x = (a * u + b * v + c) / w;
    const y = (d * u + e * v + f) / w;
    const bend = 2 / (1 + Math.sqrt(Math.max(0, 1 + 4 * k * (x * x + y * y))));
    out[0] = centreX + x * bend;
    out[1] = centreY + y * bend;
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

function lens({ widthPx, heightPx, distortion }: Calibration): {
  centreX: number;
  centreY: number;
  k: number;
} {
  return {
    centreX: widthPx / 2,
    centreY: heightPx / 2,
    k: (4 * distortion) / (widthPx ** 2 + heightPx ** 2),
  };
}

/** From a pixel to where a perfect lens would have put it, relative to the image's centre. */
function straightener(calibration: Calibration): Projection {
  const { centreX, centreY, k } = lens(calibration);
  return (column, row, out) => {
    const x = column - centreX;
    const y = row - centreY;
    const bend = 1 - k * (x * x + y * y);
    out[0] = x / bend;
    out[1] = y / bend;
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
