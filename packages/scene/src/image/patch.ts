import type { Point } from "../grid.ts";
import type { GreyImage } from "../vocabulary.ts";

/** The online-monitoring paper cuts a frame into patches of the first size. The others show what is round a patch. */
export const PATCH_SIDES_PX = [50, 100, 224];
export const [PATCH_PX] = PATCH_SIDES_PX;

/** A square with the same centre as the patch whose top left pixel is `at`. Beyond its edges, the frame is mirrored. */
export function aroundPatch({ width, height, data }: GreyImage, at: Point, sidePx: number): GreyImage {
  const [columns, rows] = [width, height].map((length, axis) =>
    Int32Array.from({ length: sidePx }, (_, step) => {
      const place = at[axis] + step - (sidePx - PATCH_PX) / 2;
      const folded = (place < 0 ? -1 - place : place) % (2 * length);
      return Math.min(folded, 2 * length - 1 - folded);
    }),
  );
  const pixels = new Uint8Array(sidePx * sidePx);
  for (let row = 0, to = 0; row < sidePx; row++) {
    for (let column = 0; column < sidePx; column++) pixels[to++] = data[rows[row] * width + columns[column]];
  }
  return { width: sidePx, height: sidePx, data: pixels };
}
