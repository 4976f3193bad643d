/**
 * A quad is four 16-bit pixels in one 64-bit number, the first lowest. Adding or multiplying it does the same to all
 * four, so long as each result fits. The compiler keeps a bigint in a register if it comes from a typed array, is
 * shifted only by constants, and is cut to 64 bits by `BigInt.asUintN` or by being stored.
 */
export function toQuads(count: number, valueOf: (quad: number, pixel: number) => number): BigUint64Array {
  const pixels = new Int16Array(4 * count);
  for (let quad = 0; quad < count; quad++) {
    for (let pixel = 0, borrowed = 0; pixel < 4; pixel++) {
      // A negative pixel borrows from the next, as it would in a sum.
      const value = Math.round(valueOf(quad, pixel)) + borrowed;
      pixels[4 * quad + pixel] = value;
      borrowed = value >> 31;
    }
  }
  return new BigUint64Array(pixels.buffer);
}
