import { InputError } from "../errors.ts";
import type { Grid } from "../grid.ts";
import type { GreyImage } from "../vocabulary.ts";
import { bedToImage, type Calibration } from "./calibration.ts";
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
