import { clamp, type GreyImage, median } from "@bedtwin/scene";
import type { BedLayout } from "./measure/layout.ts";
import type { FrameWithParts } from "./measure/look.ts";

/** A real frame with the twin's `bare` powder in the place of its parts, their soot, and whatever else is not powder. */
export function withoutParts(
  { image, cover }: FrameWithParts,
  bare: GreyImage,
  { cells }: BedLayout,
): GreyImage {
  if (!cover.hidden.includes(1)) return image;
  // A cell that is hidden is replaced whole, and its neighbours in part.
  const shares = cells.blur(
    cells.filter(cover.hidden, 1, (window) => Math.max(...window)),
    1,
  );
  const [real, twin] = [image, bare].map((frame) => cells.survey(frame).level);
  const gain =
    median(real.map((grey, cell) => grey / twin[cell]).filter((_, cell) => cover.powder[cell])) || 1;
  const data = new Uint8ClampedArray(image.data);
  for (let row = 0, at = 0; row < image.height; row++) {
    const down = clamp((row + 0.5) / cells.heightPx - 0.5, 0, cells.rows - 1);
    const [above, below] = [Math.floor(down) * cells.columns, Math.ceil(down) * cells.columns];
    const shareIn = (column: number): number =>
      shares[above + column] + (shares[below + column] - shares[above + column]) * (down % 1);
    for (let column = 0; column < image.width; column++, at++) {
      const across = clamp((column + 0.5) / cells.widthPx - 0.5, 0, cells.columns - 1);
      const left = shareIn(Math.floor(across));
      const share = left + (shareIn(Math.ceil(across)) - left) * (across % 1);
      data[at] += share * (gain * bare.data[at] - data[at]);
    }
  }
  return { ...image, data: new Uint8Array(data.buffer) };
}
