import type { Size } from "../machine/resampler.ts";
import type { GreyImage } from "../vocabulary.ts";
import { decode, type DecodedImage, type ImageSource } from "./decode.ts";
import { loadSharp } from "./sharp.ts";

/**
 * Reads a PNG, JPEG, TIFF or BMP photograph of any depth, grey or colour, as 8-bit grey and the right way up.
 * `bits` says how many bits of a 16-bit file the camera uses; give it for frames, so that all have one scale.
 */
export async function readGreyImage(source: ImageSource, bits?: number): Promise<GreyImage> {
  const decoded = await decode(source);
  return toGrey(decoded, bits && decoded.samples instanceof Uint16Array ? 2 ** (8 - bits) : gainOf(decoded));
}

/** `gain` brings the samples to 0–255. */
export function toGrey(
  { width, height, channels, samples }: Omit<DecodedImage, "metadata">,
  gain: number,
): GreyImage {
  if (channels === 1 && samples instanceof Uint8Array) return { width, height, data: samples };
  if (channels === 1 && samples instanceof Uint16Array)
    return { width, height, data: topBits(samples, gain) };

  const [green, blue] = channels < 3 ? [0, 0] : [1, 2];
  const data = new Uint8Array(width * height);
  for (let pixel = 0, at = 0; pixel < data.length; pixel++, at += channels) {
    // The weights sum to 256, so that grey saved as colour comes back unchanged.
    const luma = (77 * samples[at] + 150 * samples[at + green] + 29 * samples[at + blue]) / 256;
    data[pixel] = Math.max(0, Math.min(255, luma * gain));
  }
  return { width, height, data };
}

/** A deep camera sends millions of these a frame, so they skip the arithmetic of colour. */
function topBits(samples: Uint16Array, gain: number): Uint8Array {
  const shift = Math.round(-Math.log2(gain));
  const data = new Uint8Array(samples.length);
  for (let at = 0; at < data.length; at++) data[at] = Math.min(255, samples[at] >> shift);
  return data;
}

/** What brings the samples to 0–255. Only a few fixed ranges are known, so that a dark frame stays dark. */
function gainOf({ channels, samples }: DecodedImage): number {
  if (samples instanceof Uint8Array) return 1;
  let brightest = 0;
  // Green stands for a colour, and alpha is passed over.
  for (let at = channels < 3 ? 0 : 1; at < samples.length; at += channels) {
    if (samples[at] > brightest) brightest = samples[at];
  }
  if (samples instanceof Float32Array && brightest < 256) return brightest <= 1 ? 256 : 1;
  // Cameras save 12-bit data in 16-bit files, and nothing in the file says so.
  return brightest < 4096 ? 1 / 16 : 1 / 256;
}

/** Encodes one channel: PNG without loss and for speed, at 8 or 16 bits, or JPEG for size. */
export async function encodeGrey(
  { width, height, data }: Size & { data: Uint8Array | Uint16Array },
  format: "png" | "jpeg",
  quality = 90,
  xmp?: string,
): Promise<Uint8Array> {
  const sharp = await loadSharp();
  const space = data instanceof Uint16Array ? "grey16" : "b-w";
  const image = sharp(data, { raw: { width, height, channels: 1 } }).toColourspace(space);
  if (xmp) image.withXmp(xmp);
  return (
    format === "png" ? image.png({ compressionLevel: 2 }) : image.jpeg({ quality, optimiseCoding: false })
  ).toBuffer();
}
