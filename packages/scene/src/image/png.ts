// A general encoder spends its time looking for repeats, of which a noisy frame has none and a mask's are known already.
// These two skip the search, so they are several times as quick, and their bytes do not depend on the processor.
import { crc32 } from "node:zlib";
import type { Size } from "../machine/resampler.ts";
import type { Spans } from "../spans.ts";
import type { GreyImage } from "../vocabulary.ts";
import { Adler, DeflateBlock, MATCH_BYTES, matchToken } from "./deflate.ts";

const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);

/** Each row starts with one of these: its bytes are as they are, or less the byte on their left. */
const FILTER = { none: 0, left: 1 };

/** A frame's code is fitted to one row in this many. */
const SAMPLED_ROWS = 32;

/** A photograph as a one-channel PNG. */
export function encodeFramePng({ width, height, data }: GreyImage): Uint8Array {
  const counts = new Int32Array(256).fill(1);
  for (let first = 0; first < data.length; first += SAMPLED_ROWS * width) {
    for (let at = first + 1; at < first + width; at++) counts[(data[at] - data[at - 1]) & 255]++;
  }
  const block = new DeflateBlock(counts, (width + 1) * height);
  const checksum = new Adler();
  for (let first = 0; first < data.length; first += width) {
    block.put(FILTER.left);
    checksum.add(1, FILTER.left, FILTER.left);
    // Pixels go in pairs, so the first of an odd row goes alone.
    if (width % 2) {
      block.put(data[first]);
      checksum.add(1, data[first], data[first]);
    }
    putPairs(data, first + (width % 2), first + width, width % 2 ? data[first] : 0, block, checksum);
  }
  return pngOf({ width, height }, 8, block.finish(checksum));
}

/** A one-channel PNG of the values themselves: 8-bit where they fit, else 16-bit. */
export function encodeIdPng(spans: Spans, width: number, height: number, background = 0): Uint8Array {
  let largest = background;
  for (let at = 3; at < spans.length; at += 4) largest |= spans[at];
  const bytes = largest > 255 ? 2 : 1;
  const counts = new Int32Array(matchToken(MATCH_BYTES.most) + 1);
  const tokens: number[] = [];
  const checksum = new Adler();
  const put = (token: number): void => {
    tokens.push(token);
    counts[token]++;
  };
  const putRun = (value: number, pixels: number): void => {
    if (pixels === 0) return;
    const high = value >> 8;
    const low = value & 255;
    for (let left = pixels * bytes; left > 0;) {
      if (left < pixels * bytes && left >= MATCH_BYTES.least) {
        const length = Math.min(left, MATCH_BYTES.most);
        put(matchToken(length));
        left -= length;
      } else {
        if (bytes === 2) put(high);
        put(low);
        left -= bytes;
      }
    }
    const sumOfSums =
      bytes === 2 ? pixels * (high * (pixels + 1) + low * pixels) : (low * pixels * (pixels + 1)) / 2;
    checksum.add(pixels * bytes, pixels * (high + low), sumOfSums);
  };
  for (let row = 0, at = 0; row < height; row++) {
    put(FILTER.none);
    checksum.add(1, FILTER.none, FILTER.none);
    let column = 0;
    for (; at < spans.length && spans[at] === row; at += 4) {
      putRun(background, spans[at + 1] - column);
      putRun(spans[at + 3], spans[at + 2] - spans[at + 1]);
      column = spans[at + 2];
    }
    putRun(background, width - column);
  }
  const block = new DeflateBlock(counts, tokens.length, bytes);
  for (const token of tokens) block.put(token);
  return pngOf({ width, height }, 8 * bytes, block.finish(checksum));
}

/** Filters, sums and codes the pixels of a row in one pass. `left` is the pixel before `first`. */
function putPairs(
  pixels: Uint8Array,
  first: number,
  end: number,
  left: number,
  block: DeflateBlock,
  checksum: Adler,
): void {
  const { codes, view } = block;
  let { at, waiting, waitingCount } = block;
  let sum = 0;
  let sumOfSums = 0;
  for (let pixel = first; pixel < end; pixel += 2) {
    const middle = pixels[pixel];
    const a = (middle - left) & 255;
    left = pixels[pixel + 1];
    const b = (left - middle) & 255;
    sum = (sum + a) | 0;
    sumOfSums += (sum + sum + b) | 0;
    sum = (sum + b) | 0;
    const codeA = codes[a];
    const codeB = codes[b];
    waiting |= ((codeA >> 5) | ((codeB >> 5) << codeA)) << waitingCount;
    waitingCount = (waitingCount + ((codeA + codeB) & 31)) | 0;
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
