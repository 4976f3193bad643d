import {
  connectedRegions,
  countPixels,
  dilateSpans,
  type GreyImage,
  type Grid,
  type Spans,
} from "@bedtwin/scene";
import { gather, rowsOf, within, without } from "../masks.ts";
import { resolutionOf } from "../resolution.ts";

/** Metal is bright if it has at least this many times the grey of the powder round it. */
const BRIGHT = 1.05;

/**
 * Leaves out supports that the reference omits. Where parts are brighter than powder, supports are darker, as are
 * bolt holes and dirt. So dark metal away from the parts is no fault, unless the parts themselves are dark.
 */
export class OmittedSupports {
  readonly #grid: Grid;
  #partsAreDark = false;

  constructor(grid: Grid) {
    this.#grid = grid;
  }

  /** `grey` reads the picture that the metal was found in. */
  leaveOut(metal: Spans, planned: Spans, grey: (mask: Spans) => number): Spans {
    const grid = this.#grid;
    const { tolerancePx, patchPixels } = resolutionOf(grid);
    const off = without(metal, planned);
    if (countPixels(off) < patchPixels) return metal;
    const away = without(off, dilateSpans(planned, grid, tolerancePx));
    if (countPixels(away) < patchPixels) return metal;

    const isDark = (mask: Spans): boolean => {
      const around = dilateSpans(mask, grid, 2 * tolerancePx);
      return grey(mask) < BRIGHT * grey(without(around, rowsOf(metal, around)));
    };
    const onParts = within(metal, planned);
    if (countPixels(onParts) >= patchPixels) this.#partsAreDark = isDark(onParts);
    return this.#partsAreDark ? metal : without(metal, gather(connectedRegions(away).filter(isDark)));
  }
}

/** The mean grey under a mask. `transposed` says that the picture has rows and columns swapped. */
export function meanGrey({ width, data }: GreyImage, mask: Spans, transposed: boolean): number {
  const [perRow, perColumn] = transposed ? [1, width] : [width, 1];
  let sum = 0;
  for (let at = 0; at < mask.length; at += 4) {
    for (let column = mask[at + 1]; column < mask[at + 2]; column++)
      sum += data[mask[at] * perRow + column * perColumn];
  }
  return sum / countPixels(mask);
}
