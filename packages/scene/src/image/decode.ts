import { readFile } from "node:fs/promises";
import type { Metadata, Sharp } from "sharp";
import { InputError } from "../errors.ts";
import { MAX_IMAGE_PIXELS, MAX_SIDE_PX } from "../image-limits.ts";
import type { Size } from "../machine/resampler.ts";
import { loadNapiImage, loadSharp } from "./sharp.ts";

/** An image file's path, or its bytes. */
export type ImageSource = string | Uint8Array;

const SYSTEM_FAULTS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
};

/** An image the right way up, with the values that its file holds. */
export interface DecodedImage {
  width: number;
  height: number;
  /** Grey, grey and alpha, RGB or RGBA. */
  channels: number;
  samples: Uint8Array | Uint16Array | Float32Array;
  metadata: Metadata;
}

export function imageName(source: ImageSource): string {
  return typeof source === "string" ? source : "The image";
}

export interface OpenedImage {
  /** Those of the file, or of a PNG that stands in for a BMP. */
  bytes: Uint8Array;
  image: Sharp;
  metadata: Metadata;
  refuse(cause: Error): never;
}

/** Reads no more than the header, and refuses what is no single picture or is too large. */
export async function openImage(source: ImageSource): Promise<OpenedImage> {
  const sharp = await loadSharp();
  const refuse = (cause: Error & { code?: string }): never => {
    const said = cause.message.split("\n")[0].replace(/^Input buffer /i, "it ");
    const reason =
      SYSTEM_FAULTS[cause.code ?? ""] ?? said.replace(/^Unknown error$/, "it is cut short or damaged");
    const message = `${imageName(source)} cannot be read (${reason}); use a whole PNG, JPEG, TIFF or BMP file`;
    throw new InputError("bad-image", message, { cause });
  };
  // Given a path, libvips would cache by name and miss that the file has changed.
  const file = typeof source === "string" ? await readFile(source).catch(refuse) : source;
  if (file.length === 0) refuse(new Error("it is empty"));
  const bmpSize = sizeOfBmp(file);
  if (bmpSize) checkSize(source, bmpSize);
  const bytes = bmpSize ? await bmpAsPng(file).catch(refuse) : file;
  const image = sharp(bytes, { autoOrient: true, ignoreIcc: true, failOn: "error", limitInputPixels: false });
  const metadata = await image.metadata().catch(refuse);
  if (!["png", "jpeg", "tiff"].includes(metadata.format)) refuse(new Error(`it is ${metadata.format}`));
  checkSize(source, metadata);
  // The further pages of a single picture are smaller: its thumbnail, or a pyramid.
  const second =
    (metadata.pages ?? 1) > 1 ? await sharp(bytes, { page: 1 }).metadata().catch(refuse) : undefined;
  if (second?.width === metadata.width && second.height === metadata.height) {
    const problem = `${imageName(source)} is a stack of ${metadata.pages} pictures`;
    throw new InputError("bad-image", `${problem}; save each as a file of its own`);
  }
  return { bytes, image, metadata, refuse };
}

export async function decode(source: ImageSource): Promise<DecodedImage> {
  return decodeOpened(await openImage(source));
}

export async function decodeOpened({ image, metadata, refuse }: OpenedImage): Promise<DecodedImage> {
  // Asking for the file's own space and depth is what keeps libvips from converting the values.
  const space = metadata.space === "cmyk" ? "srgb" : metadata.space;
  const depth = metadata.depth === "uchar" || metadata.depth === "ushort" ? metadata.depth : "float";
  const { data, info } = await image
    .pipelineColourspace(space)
    .toColourspace(space)
    .raw({ depth })
    .toBuffer({ resolveWithObject: true })
    .catch(refuse);
  const Samples = { uchar: Uint8Array, ushort: Uint16Array, float: Float32Array }[depth];
  const samples = new Samples(
    data.buffer as ArrayBuffer,
    data.byteOffset,
    data.length / Samples.BYTES_PER_ELEMENT,
  );
  const { width, height } = info;
  return { width, height, channels: samples.length / (width * height), samples, metadata };
}

/** Undefined for any other format. Rows that run from the top down have a negative height. */
function sizeOfBmp(file: Uint8Array): Size | undefined {
  if (file.length < 26 || file[0] !== 0x42 || file[1] !== 0x4d) return undefined;
  const header = new DataView(file.buffer, file.byteOffset, 26);
  return { width: header.getInt32(18, true), height: Math.abs(header.getInt32(22, true)) };
}

/** libvips does not read BMP. */
async function bmpAsPng(file: Uint8Array): Promise<Uint8Array> {
  const { Transformer, CompressionType } = loadNapiImage();
  return new Transformer(file).png({ compressionType: CompressionType.Fast });
}

function checkSize(source: ImageSource, { width, height }: Size): void {
  if (width * height <= MAX_IMAGE_PIXELS && Math.max(width, height) <= MAX_SIDE_PX) return;
  const size = `${width}×${height} pixels, over the limit of ${MAX_IMAGE_PIXELS / 1e6} million, or ${MAX_SIDE_PX} a side`;
  throw new InputError("too-large", `${imageName(source)} has ${size}; crop it or scale it down`);
}
