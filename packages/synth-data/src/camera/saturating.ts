/** A view of pixels in which a store rounds and keeps within 0–255, at a fraction of the cost of `Math.min`. */
export function saturating({ buffer, byteOffset, length }: Uint8Array): Uint8ClampedArray {
  return new Uint8ClampedArray(buffer, byteOffset, length);
}
