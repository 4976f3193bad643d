import { Adler, DeflateBlock, MATCH_BYTES, matchToken } from "./deflate.ts";

const { least: LEAST, most: MOST } = MATCH_BYTES;
const NO_MATCH = matchToken(0);

/** Runs of pixels in deflate's terms: the bytes of a run's first pixel, and then matches that reach one pixel back. */
export class RunTokens {
  readonly #pixelBytes: 1 | 2;
  readonly #tokens: Uint16Array;
  readonly #counts = new Int32Array(matchToken(MOST) + 1);
  readonly #checksum = new Adler();
  #length = 0;

  /** A run may have one single byte before it. */
  constructor(pixelBytes: 1 | 2, mostRuns: number, pixels: number) {
    this.#pixelBytes = pixelBytes;
    this.#tokens = new Uint16Array(6 * mostRuns + Math.ceil((pixels * pixelBytes) / MOST));
  }

  addByte(byte: number): void {
    this.#put(byte);
    this.#checksum.add(1, byte, byte);
  }

  add(value: number, pixels: number): void {
    if (pixels === 0) return;
    const size = this.#pixelBytes;
    const high = value >> 8;
    const low = value & 255;
    this.#putPixel(high, low);
    let left = (pixels - 1) * size;
    for (; left > MOST; left -= MOST) this.#put(NO_MATCH + MOST);
    if (left >= LEAST) this.#put(NO_MATCH + left);
    else for (; left > 0; left -= size) this.#putPixel(high, low);
    const sumOfSums =
      size === 2 ? pixels * (high * (pixels + 1) + low * pixels) : 0.5 * low * pixels * (pixels + 1);
    this.#checksum.add(pixels * size, pixels * (high + low), sumOfSums);
  }

  deflate(): Uint8Array {
    const block = new DeflateBlock(this.#counts, this.#length, this.#pixelBytes);
    block.putAll(this.#tokens.subarray(0, this.#length));
    return block.finish(this.#checksum);
  }

  #putPixel(high: number, low: number): void {
    if (this.#pixelBytes === 2) this.#put(high);
    this.#put(low);
  }

  #put(token: number): void {
    this.#tokens[this.#length++] = token;
    this.#counts[token]++;
  }
}
