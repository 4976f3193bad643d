// A general encoder spends its time looking for repeats, of which a noisy frame has none and a mask's are known already.
// These two skip the search, so they are several times as quick, and their bytes do not depend on the processor.
import { crc32 } from "node:zlib";
import type { Size } from "../machine/resampler.ts";
import type { Spans } from "../spans.ts";
import type { GreyImage } from "../vocabulary.ts";
import { Adler, DeflateBlock } from "./deflate.ts";
import { RunTokens } from "./run-tokens.ts";

const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);

/** Each row starts with one of these: its bytes are as they are, or less the byte on their left. */
const FILTER = { none: 0, left: 1 };

/** A frame's code is fitted to one row in this many. */
const SAMPLED_ROWS = 32;

/** The codes of each two bytes in a row, as `DeflateBlock` has them for one. */
const PAIR_CODES = new Int32Array(0x10000);

/** A photograph as a one-channel PNG. */
export function encodeFramePng({ width, height, data }: GreyImage): Uint8Array {
  const counts = new Int32Array(256).fill(1);
  for (let first = 0; first < data.length; first += SAMPLED_ROWS * width) {
    for (let at = first + 1; at < first + width; at++) counts[(data[at] - data[at - 1]) & 255]++;
  }
  const block = new DeflateBlock(counts, (width + 1) * height);
  fillPairCodes(block.codes);
  const checksum = new Adler();
  const put = (byte: number): void => {
    block.put(byte);
    checksum.add(1, byte, byte);
  };
  const pixels = new DataView(data.buffer, data.byteOffset, data.length);
  // Pixels go in fours, after the few that start a row.
  const few = 1 + ((width - 1) % 4);
  for (let first = 0; first < data.length; first += width) {
    put(FILTER.left);
    for (let at = first; at < first + few; at++) put((data[at] - (at > first ? data[at - 1] : 0)) & 255);
    putFours(pixels, first + few, first + width, block, checksum);
  }
  return pngOf({ width, height }, 8, block.finish(checksum));
}

function fillPairCodes(codes: Int32Array): void {
  for (let second = 0, at = 0; second < 256; second++) {
    const [bits, count] = [codes[second] & ~31, codes[second] & 31];
    for (let first = 0; first < 256; first++)
      PAIR_CODES[at++] = (codes[first] | (bits << codes[first])) + count;
  }
}

/** Filters, sums and codes some pixels of a row in one pass, four to a number. */
function putFours(pixels: DataView, first: number, end: number, block: DeflateBlock, checksum: Adler): void {
  const { view } = block;
  let { at, waiting, waitingCount } = block;
  let sum = 0;
  let sumOfSums = 0;
  for (let pixel = first; pixel < end; pixel += 4) {
    const own = pixels.getInt32(pixel, true);
    const left = pixels.getInt32(pixel - 1, true);
    // Four subtractions, of which none borrows from the next.
    const bytes = ((own | 0x80808080) - (left & 0x7f7f7f7f)) ^ ((own ^ ~left) & 0x80808080);
    // Multiplying sums the halves of a number, by weight, into the upper one.
    const even = bytes & 0xff00ff;
    const odd = (bytes >> 8) & 0xff00ff;
    sumOfSums += ((sum << 2) + ((Math.imul(even, 0x40002) + Math.imul(odd, 0x30001)) >>> 16)) | 0;
    sum = (sum + (Math.imul(even + odd, 0x10001) >>> 16)) | 0;

    const one = PAIR_CODES[bytes & 0xffff];
    waiting |= (one >> 5) << waitingCount;
    waitingCount = (waitingCount + (one & 31)) | 0;
    view.setInt32(at, waiting, true);
    at = (at + (waitingCount >> 3)) | 0;
    const two = PAIR_CODES[bytes >>> 16];
    waiting = (waiting >> (waitingCount & 24)) | ((two >> 5) << (waitingCount & 7));
    waitingCount = ((waitingCount & 7) + (two & 31)) | 0;
    view.setInt32(at, waiting, true);
    at = (at + (waitingCount >> 3)) | 0;
    waiting >>= waitingCount & 24;
    waitingCount &= 7;
  }
  block.at = at;
  block.waiting = waiting;
  block.waitingCount = waitingCount;
  checksum.add(end - first, sum, sumOfSums);
}

/** A one-channel PNG of the values themselves: 8-bit where they fit, else 16-bit. */
export function encodeIdPng(spans: Spans, width: number, height: number, background = 0): Uint8Array {
  let largest = background;
  for (let at = 3; at < spans.length; at += 4) largest |= spans[at];
  const bytes = largest > 255 ? 2 : 1;
  const runs = new RunTokens(bytes, spans.length / 2 + height, width * height);
  for (let row = 0, at = 0; row < height; row++) {
    runs.addByte(FILTER.none);
    let column = 0;
    for (; at < spans.length && spans[at] === row; at += 4) {
      runs.add(background, spans[at + 1] - column);
      runs.add(spans[at + 3], spans[at + 2] - spans[at + 1]);
      column = spans[at + 2];
    }
    runs.add(background, width - column);
  }
  return pngOf({ width, height }, 8 * bytes, runs.deflate());
}

function pngOf({ width, height }: Size, bits: number, stream: Uint8Array): Uint8Array {
  const header = Buffer.concat([bigEndian(width), bigEndian(height), Uint8Array.of(bits, 0, 0, 0, 0)]);
  const chunks = [chunk("IHDR", header), chunk("IDAT", stream), chunk("IEND", new Uint8Array())];
  return Buffer.concat([SIGNATURE, ...chunks.flat()]);
}

function chunk(type: string, data: Uint8Array): Uint8Array[] {
  const sum = data.length > 0 ? crc32(data, crc32(type)) : crc32(type);
  return [bigEndian(data.length), Buffer.from(type), data, bigEndian(sum)];
}

function bigEndian(value: number): Uint8Array {
  return Uint8Array.of(value >>> 24, value >>> 16, value >>> 8, value);
}
