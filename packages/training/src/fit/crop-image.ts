import type { GreyImage } from "@bedtwin/scene";

/** A square that lies wholly inside an image. */
export function cropImage({ width, data }: GreyImage, left: number, top: number, sidePx: number): GreyImage {
  const square = new Uint8Array(sidePx * sidePx);
  for (let row = 0, from = top * width + left; row < sidePx; row++, from += width) {
    square.set(data.subarray(from, from + sidePx), row * sidePx);
  }
  return { width: sidePx, height: sidePx, data: square };
}
