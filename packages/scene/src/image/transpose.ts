import type { GreyImage } from "../vocabulary.ts";

/** Swaps the rows and columns of an image of at least 4 by 4 pixels. */
export function transposeImage({ width, height, data }: GreyImage): GreyImage {
  const turned = new Uint8Array(width * height);
  const source = new DataView(data.buffer, data.byteOffset, data.byteLength);
  const target = new DataView(turned.buffer);
  // Blocks of 4 by 4 move as four words. The last block of a row or column overlaps the one before.
  for (let y = 0; y < height; y += 4) {
    const row = Math.min(y, height - 4);
    for (let x = 0; x < width; x += 4) {
      const column = Math.min(x, width - 4);
      const from = row * width + column;
      const a = source.getInt32(from, true);
      const b = source.getInt32(from + width, true);
      const c = source.getInt32(from + 2 * width, true);
      const d = source.getInt32(from + 3 * width, true);
      for (let shift = 0, to = column * height + row; shift < 32; shift += 8, to += height) {
        const low = ((a >> shift) & 255) | (((b >> shift) & 255) << 8);
        target.setInt32(to, low | (((c >> shift) & 255) << 16) | ((d >> shift) << 24), true);
      }
    }
  }
  return { width: height, height: width, data: turned };
}
