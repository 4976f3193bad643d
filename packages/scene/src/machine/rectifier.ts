import { InputError } from "../errors.ts";
import type { Grid } from "../grid.ts";
import type { GreyImage } from "../vocabulary.ts";
import { bedAreaPx, bedToImage, type Calibration, imageToBed } from "./calibration.ts";
import { Resampler } from "./resampler.ts";

/** Turns a camera's oblique frames into views of the bed from straight above, on the bed's grid. */
export class Rectifier {
  readonly #calibration: Calibration;
  readonly #grid: Grid;
  readonly #resampler: Resampler;
  /** A frame far finer than the grid is first averaged in squares of this side, or most of it would go unread. */
  readonly #binPx: number;

  constructor(calibration: Calibration, grid: Grid) {
    this.#calibration = calibration;
    this.#grid = grid;
    const fineness = Math.sqrt(bedAreaPx(calibration) / (grid.width * grid.height));
    const binPx = (this.#binPx = Math.max(1, Math.floor(fineness + 0.2)));
    const binned = {
      width: Math.ceil(calibration.widthPx / binPx),
      height: Math.ceil(calibration.heightPx / binPx),
    };
    const project = bedToImage(calibration);
    this.#resampler = new Resampler(binned, grid, (column, row, out) => {
      project(column / grid.width, row / grid.height, out);
      out[0] /= binPx;
      out[1] /= binPx;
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
    const source = this.#binPx > 1 ? binImage(image, this.#binPx).data : image.data;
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

/** The mean of each square of `sidePx`. Squares at the right and bottom edges may be cut short. */
export function binImage({ width, height, data }: GreyImage, sidePx: number): GreyImage {
  const means = new Uint8Array(Math.ceil(width / sidePx) * Math.ceil(height / sidePx));
  for (let top = 0, to = 0; top < height; top += sidePx) {
    const rows = Math.min(sidePx, height - top);
    for (let left = 0; left < width; left += sidePx) {
      const columns = Math.min(sidePx, width - left);
      let sum = 0;
      for (let row = 0, first = top * width + left; row < rows; row++, first += width) {
        for (let at = first; at < first + columns; at++) sum += data[at];
      }
      means[to++] = sum / (rows * columns) + 0.5;
    }
  }
  return { width: Math.ceil(width / sidePx), height: Math.ceil(height / sidePx), data: means };
}
