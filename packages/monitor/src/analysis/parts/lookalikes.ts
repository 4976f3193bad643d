import {
  connectedRegions,
  countPixels,
  dilateSpans,
  type Grid,
  type Spans,
  subtractSpans,
} from "@bedtwin/scene";
import { gather, rowsOf, within } from "../masks.ts";
import type { Picture } from "../picture.ts";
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

  leaveOut(metal: Spans, planned: Spans, picture: Picture): Spans {
    const grid = this.#grid;
    const { tolerancePx, patchPixels } = resolutionOf(grid);
    const off = subtractSpans(metal, planned);
    if (countPixels(off) < patchPixels) return metal;
    const away = subtractSpans(off, dilateSpans(planned, grid, tolerancePx));
    if (countPixels(away) < patchPixels) return metal;

    const onParts = within(metal, planned);
    const powderRound = (mask: Spans): Spans => {
      const around = dilateSpans(mask, grid, 2 * tolerancePx);
      return subtractSpans(around, rowsOf(metal, around));
    };
    const isDark = (mask: Spans): boolean => {
      const powder = powderRound(mask);
      if (countPixels(powder) >= patchPixels) return picture.grey(mask) < BRIGHT * picture.grey(powder);
      // A hole that a model filled, along with a dull stripe, has no powder beside it to compare with.
      return 2 * picture.grey(mask) < picture.grey(powderRound(metal)) + picture.grey(onParts);
    };
    if (countPixels(onParts) >= patchPixels) this.#partsAreDark = isDark(onParts);
    return this.#partsAreDark ? metal : subtractSpans(metal, gather(connectedRegions(away).filter(isDark)));
  }
}
