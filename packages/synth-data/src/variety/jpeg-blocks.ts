import type { GreyImage } from "@bedtwin/scene";

/** The orthonormal cosine transform of 8 points, one frequency to a row; and its inverse. */
const FORWARD = Float32Array.from({ length: 64 }, (_, at) => {
  const [frequency, point] = [at >> 3, at & 7];
  return (frequency === 0 ? Math.SQRT1_2 : 1) * 0.5 * Math.cos(((2 * point + 1) * frequency * Math.PI) / 16);
});
const INVERSE = FORWARD.map((_, at) => FORWARD[(at & 7) * 8 + (at >> 3)]);

/**
 * Loses what JPEG loses, by rounding each 8×8 block's frequencies to multiples of `step` or more. A real encoder
 * would do, but its calls are asynchronous. The blocks start `offset` pixels in.
 */
export function addJpegBlocks({ width, height, data }: GreyImage, step: number, offset: number): void {
  const pixels = new Uint8ClampedArray(data.buffer, data.byteOffset, data.length);
  const steps = Float32Array.from({ length: 64 }, (_, at) => step * (1 + 0.45 * ((at >> 3) + (at & 7))));
  const block = new Float32Array(64);
  const half = new Float32Array(64);
  for (let top = offset; top + 8 <= height; top += 8) {
    for (let left = offset; left + 8 <= width; left += 8) {
      const first = top * width + left;
      for (let at = 0; at < 64; at++) block[at] = data[first + (at >> 3) * width + (at & 7)];
      transformAndTranspose(FORWARD, block, half);
      transformAndTranspose(FORWARD, half, block);
      for (let at = 0; at < 64; at++) block[at] = Math.floor(block[at] / steps[at] + 0.5) * steps[at];
      transformAndTranspose(INVERSE, block, half);
      transformAndTranspose(INVERSE, half, block);
      for (let at = 0; at < 64; at++) pixels[first + (at >> 3) * width + (at & 7)] = block[at];
    }
  }
}

function transformAndTranspose(matrix: Float32Array, from: Float32Array, to: Float32Array): void {
  for (let row = 0; row < 8; row++) {
    const at = 8 * row;
    const a = from[at];
    const b = from[at + 1];
    const c = from[at + 2];
    const d = from[at + 3];
    const e = from[at + 4];
    const f = from[at + 5];
    const g = from[at + 6];
    const h = from[at + 7];
    for (let k = 0; k < 64; k += 8) {
      const low = a * matrix[k] + b * matrix[k + 1] + c * matrix[k + 2] + d * matrix[k + 3];
      to[k + row] = low + e * matrix[k + 4] + f * matrix[k + 5] + g * matrix[k + 6] + h * matrix[k + 7];
    }
  }
}
