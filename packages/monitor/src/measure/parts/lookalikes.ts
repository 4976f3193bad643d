import {
  connectedRegions,
  countPixels,
  dilateSpans,
  gather,
  type Grid,
  intersectSpans,
  rowsOf,
  type Spans,
  subtractSpans,
} from "@bedtwin/scene";
import type { MaskedFrame } from "../masked-frame.ts";
import { resolutionOf } from "../resolution.ts";

/** Metal is bright if it has at least this many times the grey of the powder round it. */
const BRIGHT = 1.05;

/** Melting changes the pixels by more than this many times as much as noise changes the powder's. */
const MELTED = { times: 1.5, plus: 1 };

/**
 * Leaves out what only passes for metal, away from the parts.
 *
 * - Glare, bolt holes and bare old metal looked the same before the laser.
 * - Soot is known for what it is.
 * - Supports that the reference omits are darker than powder, which tells them from parts unless those are dark too.
 */
export class Lookalikes {
  readonly #grid: Grid;
  #partsAreDark = false;

  constructor(grid: Grid) {
    this.#grid = grid;
  }

  leaveOut(metal: Spans, planned: Spans, picture: MaskedFrame, soot: Spans): Spans {
    const grid = this.#grid;
    const { tolerancePx, patchPixels } = resolutionOf(grid);
    const off = subtractSpans(metal, planned);
    if (countPixels(off) < patchPixels) return metal;
    const away = subtractSpans(off, dilateSpans(planned, grid, tolerancePx));
    if (countPixels(away) < patchPixels) return metal;

    const onParts = intersectSpans(metal, planned);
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
    const { before } = picture;
    const isOld = (mask: Spans): boolean =>
      before !== undefined &&
      picture.change(mask, before) < MELTED.times * picture.change(powderRound(mask), before) + MELTED.plus;
    const isSoot = (mask: Spans): boolean =>
      intersectSpans(dilateSpans(mask, grid, tolerancePx), soot).length > 0;
    const isLookalike = (mask: Spans): boolean =>
      isOld(mask) || ((!this.#partsAreDark || isSoot(mask)) && isDark(mask));
    return subtractSpans(metal, gather(connectedRegions(away).filter(isLookalike)));
  }
}
