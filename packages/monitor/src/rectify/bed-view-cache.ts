import { isDeepStrictEqual } from "node:util";
import {
  type Calibration,
  decodeFrame,
  type EncodedFrame,
  type GreyImage,
  type Grid,
  Rectifier,
  wholeFrame,
} from "@bedtwin/scene";

/** Turns pictures of any format into views of the bed. A rectifier's tables are large and slow to make, so the last are kept. */
export class BedViewCache {
  #last?: { view: [Calibration, Grid]; rectifier: Rectifier };

  /** Throws an `InputError` for a picture that is damaged, or is not of the calibration's size. */
  async bedOf(
    picture: EncodedFrame & { rectified: boolean; image?: GreyImage },
    calibration: Calibration,
    grid: Grid,
    bits?: number,
  ): Promise<GreyImage> {
    const image = picture.image ?? (await decodeFrame(picture, bits));
    const fitsGrid = image.width === grid.width && image.height === grid.height;
    if (fitsGrid && (picture.rectified || isDeepStrictEqual(calibration, wholeFrame(grid)))) return image;
    return this.#rectifier(calibration, grid).rectify(image);
  }

  #rectifier(...view: [Calibration, Grid]): Rectifier {
    if (!isDeepStrictEqual(this.#last?.view, view)) this.#last = { view, rectifier: new Rectifier(...view) };
    return this.#last!.rectifier;
  }
}
