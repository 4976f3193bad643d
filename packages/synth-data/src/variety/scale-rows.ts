import type { GreyImage } from "@bedtwin/scene";
import { saturating } from "../camera/saturating.ts";

/** A gain of 1. Whole numbers make the loop over pixels twice as quick. */
export const UNIT_GAIN = 4096;

/** A pixel's gain is `level` plus `scale` times its column's entry, which is in units of {@link UNIT_GAIN}. */
export interface RowGains {
  columns: Int32Array;
  scale: number;
  level: number;
}

/** Multiplies an image by gains that are given a row at a time. */
export function scaleRows({ width, height, data }: GreyImage, gainsOf: (row: number) => RowGains): void {
  const pixels = saturating(data);
  for (let row = 0; row < height; row++) {
    const { columns, scale, level } = gainsOf(row);
    scaleRow(pixels, row * width, columns, (scale * UNIT_GAIN) | 0, (level * UNIT_GAIN) | 0);
  }
}

function scaleRow(
  pixels: Uint8ClampedArray,
  first: number,
  columns: Int32Array,
  scale: number,
  level: number,
): void {
  for (let column = 0; column < columns.length; column++) {
    const gain = level + (Math.imul(scale, columns[column]) >> 12);
    pixels[first + column] = (Math.imul(pixels[first + column], gain) + 2048) >> 12;
  }
}
