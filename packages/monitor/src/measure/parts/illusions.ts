import { countPixels, dilateSpans, type Grid, rowsOf, type Spans, subtractSpans } from "@bedtwin/scene";
import type { MaskedFrame } from "../masked-frame.ts";
import { resolutionOf } from "../resolution.ts";

/** How far from a deviation its halo reaches, and between which distances plain powder is read, in tolerances. */
const REACH = { halo: 1.5, from: 5, to: 7 };
/** A lens smears an edge of metal over this many pixels. */
const BLUR_PX = 1;
/** A halo is this many times as bright as the powder. The recoated bed shows how much of that is uneven light. */
const HALO = { times: 1.12, sinceRecoat: 1.035 };
/** A deviation is a gap in the metal if this share of it is. */
const GAP_SHARE = 0.8;
/** Melting adds this much more roughness than the noise of two frames of powder does. */
const MELTED = { times: 1.15, plus: 0.2 };

/**
 * Whether the picture refutes a deviation that the model's mask shows.
 *
 * Metal that is out of place has plain powder right beside it, and so has a gap. The laser still at work, or glare on
 * the window, leaves a halo instead. And a gap that has a new texture since the recoat was melted, however dull it is.
 */
export function isIllusion(deviation: Spans, metal: Spans, picture: MaskedFrame, grid: Grid): boolean {
  // A model that finds no metal at all is not to be covered for, as it would miss any fault too.
  if (metal.length === 0) return false;
  const { tolerancePx } = resolutionOf(grid);
  const grown = (tolerances: number): Spans =>
    dilateSpans(deviation, grid, Math.round(tolerances * tolerancePx));
  const outer = grown(REACH.to);
  const near = rowsOf(metal, outer);
  const smeared = dilateSpans(near, grid, BLUR_PX);
  const halo = subtractSpans(grown(REACH.halo), smeared);
  const powder = subtractSpans(subtractSpans(outer, grown(REACH.from)), smeared);
  const contrastIn = (each: MaskedFrame): number => each.medianGrey(halo) / each.medianGrey(powder);
  const contrast = contrastIn(picture);
  if (contrast > HALO.times) return true;

  const { before } = picture;
  if (!before) return false;
  if (contrast > HALO.sinceRecoat * contrastIn(before)) return true;
  const gap = subtractSpans(deviation, near);
  return (
    countPixels(gap) >= GAP_SHARE * countPixels(deviation) &&
    picture.newRoughness(gap, before) > MELTED.times * picture.newRoughness(powder, before) + MELTED.plus
  );
}
