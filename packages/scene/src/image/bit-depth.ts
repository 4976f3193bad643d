import type { DecodedImage } from "./decode.ts";

/** What cameras' converters give. */
const USUAL_BITS = [8, 10, 12, 14, 16];
/** This share of the pixels, and at least a few, may be stuck at any value. */
const STUCK = { share: 0.001, least: 16 };
/** No camera is set so that powder is brighter than this share of its range. */
const BRIGHTEST_POWDER = 0.85;

/** The fewest usual bits that hold a 16-bit picture's values, stuck pixels aside. */
export function bitsNeeded({ channels, samples }: Pick<DecodedImage, "channels" | "samples">): number {
  const counts = new Uint32Array(0x10000);
  // Green stands for a colour, and alpha is passed over.
  for (let at = channels < 3 ? 0 : 1; at < samples.length; at += channels) counts[samples[at]]++;
  const pixels = samples.length / channels;
  const valueBelow = (brightest: number): number => {
    let value = 0xffff;
    for (let above = counts[value]; value > 0 && above <= brightest; above += counts[value]) value--;
    return value;
  };
  const top = valueBelow(Math.max(STUCK.least, STUCK.share * pixels));
  const powder = valueBelow(pixels / 2);
  // A frame that is white all over is overexposed, and not a dim frame of more bits.
  const fits = (range: number): boolean =>
    top < range && (powder < BRIGHTEST_POWDER * range || top === range - 1);
  return USUAL_BITS.find((bits) => fits(2 ** bits)) ?? 16;
}

/** The bits that a PNG's `sBIT` chunk or a TIFF's `MaxSampleValue` tag states, if they are fewer than 16. */
export function bitsTagged(file: Uint8Array): number | undefined {
  const bytes = Buffer.from(file.buffer, file.byteOffset, file.byteLength);
  const bits = bytes[0] === 0x89 ? significantBits(bytes) : Math.ceil(Math.log2(maxSampleValue(bytes) + 1));
  return bits >= 8 && bits < 16 ? bits : undefined;
}

function significantBits(png: Buffer): number {
  for (let at = 8; at + 9 <= png.length; at += 12 + png.readUInt32BE(at)) {
    const type = png.toString("latin1", at + 4, at + 8);
    if (type === "sBIT") return png[at + 8];
    if (type === "IDAT") break;
  }
  return 0;
}

function maxSampleValue(tiff: Buffer): number {
  const view = new DataView(tiff.buffer, tiff.byteOffset, tiff.byteLength);
  const isLittle = tiff[0] === 0x49;
  // BigTIFF, whose mark is 43, lays its tags out differently.
  if (view.getUint16(2, isLittle) !== 42) return 0;
  const first = view.getUint32(4, isLittle) + 2;
  for (let tag = 0; tag < view.getUint16(first - 2, isLittle); tag++) {
    const at = first + 12 * tag;
    const isSingle = view.getUint32(at + 4, isLittle) === 1;
    if (view.getUint16(at, isLittle) === 281 && isSingle) return view.getUint16(at + 8, isLittle);
  }
  return 0;
}
