import type { Size } from "../machine/resampler.ts";
import { RecentMasks } from "../masks/recent-masks.ts";
import { paintSpans, SpanReader, type Spans } from "../masks/spans.ts";
import type { GreyImage } from "../vocabulary.ts";
import { encodeGrey } from "./grey.ts";
import { loadNapiImage } from "./sharp.ts";

const recent = new RecentMasks<Promise<Uint8Array>>();

/** Fresh memory takes about as long to get as a mask does to encode, so what an encoder has finished with is kept. */
const spareMemory: ArrayBuffer[] = [];

/**
 * A photograph as a one-channel PNG. On noise, sharp takes four times as long for a larger file. Masks stay with sharp,
 * since this library holds a copy of each image until the next full collection, which frames prompt and masks do not.
 */
export function encodeFramePng({ width, height, data }: GreyImage): Uint8Array {
  const { Transformer, CompressionType, FilterType } = loadNapiImage();
  // It takes one channel only as a PGM file.
  const header = `P5 ${width} ${height} 255\n`;
  const memory = takeMemory(header.length + data.length);
  const pgm = Buffer.from(memory, 0, header.length + data.length);
  pgm.set(data, pgm.write(header));
  const png = new Transformer(pgm).pngSync({
    compressionType: CompressionType.Fast,
    filterType: FilterType.Avg,
  });
  spareMemory.push(memory);
  return png;
}

/** A one-channel PNG of the values themselves: 8-bit where they fit, else 16-bit. The bytes may be shared. */
export function encodeIdPng(
  spans: Spans,
  width: number,
  height: number,
  background = 0,
): Promise<Uint8Array> {
  const key = [width, height, background].join();
  return recent.resultFor(spans, () => encodeIds(spans, { width, height }, background), key);
}

async function encodeIds(spans: Spans, { width, height }: Size, background: number): Promise<Uint8Array> {
  let largest = background;
  for (const run = new SpanReader(spans); run.next();) largest |= run.value;
  const memory = takeMemory(2 * width * height);
  const data = new (largest > 255 ? Uint16Array : Uint8Array)(memory, 0, width * height).fill(background);
  const png = await encodeGrey({ width, height, data: paintSpans(spans, data, width) }, "png");
  spareMemory.push(memory);
  return png;
}

function takeMemory(bytes: number): ArrayBuffer {
  const spare = spareMemory.pop();
  return spare && spare.byteLength >= bytes ? spare : new ArrayBuffer(bytes);
}
