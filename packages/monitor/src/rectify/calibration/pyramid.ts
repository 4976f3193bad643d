import { binImage, type GreyImage } from "@bedtwin/scene";

const SMALLEST_PX = 32;

/** A photo at full size, half size, and so on. */
export type Pyramid = readonly GreyImage[];

export function pyramidOf(photo: GreyImage): Pyramid {
  const levels = [photo];
  for (let last = photo; Math.min(last.width, last.height) >= 2 * SMALLEST_PX;) {
    levels.push((last = binImage(last, 2)));
  }
  return levels;
}

/** The grey at a place, between pixels whose centres lie at halves. NaN outside the image. */
export function greyAt({ width, height, data }: GreyImage, x: number, y: number): number {
  const [column, row] = [Math.floor(x - 0.5), Math.floor(y - 0.5)];
  if (!(column >= 0 && row >= 0 && column < width - 1 && row < height - 1)) return NaN;
  const at = row * width + column;
  const right = x - 0.5 - column;
  const top = data[at] + (data[at + 1] - data[at]) * right;
  const bottom = data[at + width] + (data[at + width + 1] - data[at + width]) * right;
  return top + (bottom - top) * (y - 0.5 - row);
}
