import { InputError } from "../errors.ts";
import type { Grid } from "../grid.ts";
import { clamp } from "../numbers.ts";
import type { GreyImage } from "../vocabulary.ts";
import { bedAreaPx, bedToImage, type Calibration, imageToBed } from "./calibration.ts";
import { Resampler } from "./resampler.ts";

/** A box among a frame's squares, which ends before `right` and `bottom`. */
type Squares = Record<"left" | "top" | "right" | "bottom", number>;

const EVERY_SQUARE: Squares = { left: 0, top: 0, right: Infinity, bottom: Infinity };
/** Interpolation reads less far than this from a position. */
const REACH_PX = 3;

/** Turns a camera's oblique frames into views of the bed from straight above, on the bed's grid. */
export class Rectifier {
  readonly #calibration: Calibration;
  readonly #grid: Grid;
  readonly #resampler: Resampler;
  /** A frame far finer than the grid is first averaged in squares of this side, or most of it would go unread. */
  readonly #binPx: number;
  /** The squares that are read. The rest of the frame shows the chamber. */
  readonly #read: Squares = { left: Infinity, top: Infinity, right: 0, bottom: 0 };

  constructor(calibration: Calibration, grid: Grid) {
    this.#calibration = calibration;
    this.#grid = grid;
    const fineness = Math.sqrt(bedAreaPx(calibration) / (grid.width * grid.height));
    const binPx = (this.#binPx = Math.max(1, Math.floor(fineness + 0.2)));
    const binned = {
      width: Math.ceil(calibration.widthPx / binPx),
      height: Math.ceil(calibration.heightPx / binPx),
    };
    const [project, read] = [bedToImage(calibration), this.#read];
    this.#resampler = new Resampler(binned, grid, (column, row, out) => {
      project(column / grid.width, row / grid.height, out);
      out[0] /= binPx;
      out[1] /= binPx;
      const [x, y] = [
        clamp(Math.floor(out[0]), 0, binned.width),
        clamp(Math.floor(out[1]), 0, binned.height),
      ];
      read.left = Math.min(read.left, Math.max(0, x - REACH_PX));
      read.top = Math.min(read.top, Math.max(0, y - REACH_PX));
      read.right = Math.max(read.right, x + REACH_PX);
      read.bottom = Math.max(read.bottom, y + REACH_PX);
    });
  }

  rectify(image: GreyImage): GreyImage {
    const { widthPx, heightPx } = this.#calibration;
    if (image.width !== widthPx || image.height !== heightPx) {
      throw new InputError(
        "frame-size",
        `The frame is ${image.width}×${image.height} pixels, but the camera is set up for ${widthPx}×${heightPx}.`,
      );
    }
    const { width, height } = this.#grid;
    const source = this.#binPx > 1 ? binImage(image, this.#binPx, this.#read).data : image.data;
    return { width, height, data: this.#resampler.resample(source) };
  }
}

/** The opposite of a {@link Rectifier}: draws an image on the bed's grid as the camera sees it. */
export function cameraView(calibration: Calibration, grid: Grid): Resampler {
  const toBed = imageToBed(calibration);
  return new Resampler(grid, { width: calibration.widthPx, height: calibration.heightPx }, (x, y, out) => {
    toBed(x, y, out);
    out[0] *= grid.width;
    out[1] *= grid.height;
  });
}

/** The mean of each square of `sidePx`, or 0 outside `wanted`. Squares at the right and bottom edges may be cut short. */
export function binImage(
  { width, height, data }: GreyImage,
  sidePx: number,
  wanted = EVERY_SQUARE,
): GreyImage {
  const [across, down] = [Math.ceil(width / sidePx), Math.ceil(height / sidePx)];
  const means = new Uint8Array(across * down);
  const pixels = new DataView(data.buffer, data.byteOffset, data.length);
  const columns = Math.min(width, wanted.right * sidePx) - wanted.left * sidePx;
  const sums = new Int32Array(columns);
  for (let row = wanted.top; row < Math.min(down, wanted.bottom); row++) {
    const rows = Math.min(sidePx, height - row * sidePx);
    const first = (row * width + wanted.left) * sidePx;
    const into = means.subarray(row * across + wanted.left);
    const done = sidePx === 2 && rows === 2 ? halveRows(pixels, first, width, columns, into) : 0;
    sumColumns(pixels, first + done, width, rows, sums.subarray(done));
    for (let left = done, at = done / 2; left < columns; left += sidePx) {
      const end = Math.min(columns, left + sidePx);
      let sum = 0;
      for (let column = left; column < end; column++) sum += sums[column];
      into[at++] = sum / (rows * (end - left)) + 0.5;
    }
  }
  return { width: across, height: down, data: means };
}

/** Every other byte of four. Two greys are summed at once in the halves of one number, which hold 257 each. */
const ALTERNATE = 0xff00ff;
const MOST_IN_A_HALF = 257;

/** Sums so many rows, from a pixel on and for as many columns as `sums` holds. */
function sumColumns(pixels: DataView, first: number, width: number, rows: number, sums: Int32Array): void {
  const end = first + rows * width;
  let column = 0;
  for (; column + 4 <= sums.length && rows <= MOST_IN_A_HALF; column += 4) {
    let even = 0;
    let odd = 0;
    for (let at = first + column; at < end; at += width) {
      const four = pixels.getInt32(at, true);
      even = (even + (four & ALTERNATE)) | 0;
      odd = (odd + ((four >> 8) & ALTERNATE)) | 0;
    }
    sums[column] = even & 0xffff;
    sums[column + 1] = odd & 0xffff;
    sums[column + 2] = even >>> 16;
    sums[column + 3] = odd >>> 16;
  }
  for (; column < sums.length; column++) {
    sums[column] = 0;
    for (let at = first + column; at < end; at += width) sums[column] += pixels.getUint8(at);
  }
}

/** Squares of two, the usual case, need no sums in memory. Returns how many columns it has read. */
function halveRows(pixels: DataView, first: number, width: number, most: number, means: Uint8Array): number {
  const columns = most & ~3;
  for (let at = first, to = 0; at < first + columns; at += 4, to += 2) {
    const upper = pixels.getInt32(at, true);
    const lower = pixels.getInt32(at + width, true);
    const left = (upper & ALTERNATE) + (lower & ALTERNATE);
    const sums = left + ((upper >> 8) & ALTERNATE) + ((lower >> 8) & ALTERNATE) + 0x20002;
    means[to] = sums >> 2;
    means[to + 1] = sums >> 18;
  }
  return columns;
}
