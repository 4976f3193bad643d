import { InputError } from "../errors.ts";
import type { Grid } from "../grid.ts";
import type { GreyImage } from "../vocabulary.ts";
import { bedToImage, type Calibration, imageToBed } from "./calibration.ts";
import { Resampler } from "./resampler.ts";

/** Turns a camera's oblique frames into views of the bed from straight above, on the bed's grid. */
export class Rectifier {
  readonly #calibration: Calibration;
  readonly #grid: Grid;
  readonly #resampler: Resampler;

  constructor(calibration: Calibration, grid: Grid) {
    this.#calibration = calibration;
    this.#grid = grid;
    const project = bedToImage(calibration);
    this.#resampler = new Resampler(
      { width: calibration.widthPx, height: calibration.heightPx },
      grid,
      (column, row, out) => project(column / grid.width, row / grid.height, out),
    );
  }

  rectify(image: GreyImage): GreyImage {
    const { widthPx, heightPx } = this.#calibration;
    if (image.width !== widthPx || image.height !== heightPx) {
      throw new InputError(
        "frame-size",
        `The frame is ${image.width}×${image.height} pixels, but the calibration is for ${widthPx}×${heightPx}. Use this camera's calibration.`,
      );
    }
    const { width, height } = this.#grid;
    return { width, height, data: this.#resampler.resample(image.data) };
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
