import { isDeepStrictEqual } from "node:util";
import {
  type Calibration,
  type GreyImage,
  type Grid,
  imageToBed,
  paintSpans,
  type Spans,
  wholeFrame,
} from "@bedtwin/scene";

interface CameraView {
  calibration: Calibration;
  grid: Grid;
}

/** Lays masks on the bed over a camera's frames. The table of the last view is kept, being slow to make. */
export class FrameMaskProjector {
  #last?: { view: CameraView; bedPixels?: Int32Array };

  /** As a black and white image of the frame's size. */
  onFrame(spans: Spans, view: CameraView): GreyImage {
    const { calibration, grid } = view;
    const { width, height } = grid;
    if (this.#last?.view !== view)
      this.#last = {
        view,
        bedPixels: isDeepStrictEqual(calibration, wholeFrame(grid)) ? undefined : bedPixelsOf(view),
      };
    const { bedPixels } = this.#last;
    const bed = paintSpans(spans, new Uint8Array(width * height), width, 255);
    if (!bedPixels) return { width, height, data: bed };
    const data = new Uint8Array(bedPixels.length);
    for (let at = 0; at < data.length; at++) if (bedPixels[at] >= 0) data[at] = bed[bedPixels[at]];
    return { width: calibration.widthPx, height: calibration.heightPx, data };
  }
}

/** The bed's pixel under each of the frame's, or -1. */
function bedPixelsOf({ calibration, grid: { width, height } }: CameraView): Int32Array {
  const project = imageToBed(calibration);
  const pixels = new Int32Array(calibration.widthPx * calibration.heightPx);
  const place = new Float64Array(2);
  for (let row = 0, at = 0; row < calibration.heightPx; row++) {
    for (let column = 0; column < calibration.widthPx; column++) {
      project(column + 0.5, row + 0.5, place);
      const x = Math.floor(place[0] * width);
      const y = Math.floor(place[1] * height);
      pixels[at++] = x >= 0 && x < width && y >= 0 && y < height ? y * width + x : -1;
    }
  }
  return pixels;
}
