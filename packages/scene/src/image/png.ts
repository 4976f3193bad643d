import { createRequire } from "node:module";
import type * as NapiImage from "@napi-rs/image";
import type { Size } from "../machine/resampler.ts";
import { paintSpans, type Spans } from "../spans.ts";
import type { GreyImage } from "../vocabulary.ts";
import { encodeGrey } from "./grey.ts";

/** The masks of two samples. */
const REMEMBERED = 10;

/** The latest first. */
let remembered: { key: string; spans: Spans; png: Promise<Uint8Array> }[] = [];

/** Fresh memory takes about as long to get as a mask does to encode. */
const spareMemory: ArrayBuffer[] = [];

/**
 * A photograph as a one-channel PNG. On noise, sharp takes four times as long for a larger file. Masks stay with sharp,
 * since this library holds a copy of each image until the next full collection, which frames prompt and masks do not.
 */
export function encodeFramePng({ width, height, data }: GreyImage): Uint8Array {
  // It loads on first use, as sharp does, and takes one channel only as a PGM file.
  const { Transformer, CompressionType, FilterType }: typeof NapiImage = createRequire(import.meta.url)(
    "@napi-rs/image",
  );
  const pgm = Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), data]);
  return new Transformer(pgm).pngSync({ compressionType: CompressionType.Fast, filterType: FilterType.Avg });
}

/**
 * A one-channel PNG of the values themselves: 8-bit where they fit, else 16-bit. Empty masks and upright walls come
 * again and again, so recent results are shared and must not be changed.
 */
export function encodeIdPng(
  spans: Spans,
  width: number,
  height: number,
  background = 0,
): Promise<Uint8Array> {
  const key = [width, height, background, spans.length].join();
  const known = remembered.find(
    (old) => old.key === key && old.spans.every((value, at) => value === spans[at]),
  );
  const entry = known ?? { key, spans, png: encodeIds(spans, { width, height }, background) };
  remembered = [...new Set([entry, ...remembered])].slice(0, REMEMBERED);
  return entry.png;
}

async function encodeIds(spans: Spans, { width, height }: Size, background: number): Promise<Uint8Array> {
  let largest = background;
  for (let at = 3; at < spans.length; at += 4) largest |= spans[at];
  const mostBytes = 2 * width * height;
  const spare = spareMemory.pop();
  const memory = spare && spare.byteLength >= mostBytes ? spare : new ArrayBuffer(mostBytes);
  const data = new (largest > 255 ? Uint16Array : Uint8Array)(memory, 0, width * height).fill(background);
  const png = await encodeGrey({ width, height, data: paintSpans(spans, data, width) }, "png");
  spareMemory.push(memory);
  return png;
}
