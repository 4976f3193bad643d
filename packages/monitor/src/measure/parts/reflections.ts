import { countPixels, dilateSpans, type Grid, rowsOf, type Spans, subtractSpans } from "@bedtwin/scene";
import type { MaskedFrame } from "../masked-frame.ts";
import { resolutionOf } from "../resolution.ts";
import type { MeasuredPart } from "./measure-parts.ts";

/** Dark stripes take no more than this share of a section. */
const MOST_DARK = 0.4;
/** Metal is at least this much rougher than powder, however dark it is. */
const ROUGHER = { times: 1.4, plus: 0.5 };

/** Whether what a part seems to lack could be stripes that mirror the lamp away: as grey as powder, but rougher. */
export function couldBeReflection(
  { aligned, seen }: MeasuredPart,
  metal: Spans,
  picture: MaskedFrame,
  grid: Grid,
): boolean {
  const lacking = subtractSpans(aligned, seen);
  if (countPixels(lacking) > MOST_DARK * countPixels(aligned)) return false;
  const { tolerancePx } = resolutionOf(grid);
  const near = dilateSpans(aligned, grid, tolerancePx);
  const ring = subtractSpans(dilateSpans(near, grid, 2 * tolerancePx), near);
  const powder = picture.roughness(subtractSpans(ring, rowsOf(metal, ring)));
  return picture.roughness(lacking) > ROUGHER.times * powder + ROUGHER.plus;
}
