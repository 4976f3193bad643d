import { readFile } from "node:fs/promises";
import type { Metadata } from "sharp";
import { InputError } from "../errors.ts";
import { loadSharp } from "./sharp.ts";

/** An image file's path, or its bytes. */
export type ImageSource = string | Uint8Array;

const MAX_IMAGE_PIXELS = 100_000_000;

const SYSTEM_FAULTS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
};

/** An image the right way up, with the values that its file holds. */
export interface Decoded {
  width: number;
  height: number;
  /** Grey, grey and alpha, RGB or RGBA. */
  channels: number;
  samples: Uint8Array | Uint16Array | Float32Array;
  metadata: Metadata;
}

export function nameOf(source: ImageSource): string {
  return typeof source === "string" ? source : "The image";
}

export async function decode(source: ImageSource): Promise<Decoded> {
  const sharp = await loadSharp();
  const refuse = (cause: Error & { code?: string }): never => {
    const said = cause.message.split("\n")[0].replace(/^Input buffer /i, "it ");
    const reason =
      SYSTEM_FAULTS[cause.code ?? ""] ?? said.replace(/^Unknown error$/, "it is cut short or damaged");
    const message = `${nameOf(source)} cannot be read (${reason}); use a whole PNG, JPEG or TIFF file`;
    throw new InputError("bad-image", message, { cause });
  };
  // Given a path, libvips would cache by name and miss that the file has changed.
  const bytes = typeof source === "string" ? await readFile(source).catch(refuse) : source;
  if (bytes.length === 0) refuse(new Error("it is empty"));
  const image = sharp(bytes, { autoOrient: true, ignoreIcc: true, failOn: "error", limitInputPixels: false });
  const metadata = await image.metadata().catch(refuse);
  if (!["png", "jpeg", "tiff"].includes(metadata.format)) refuse(new Error(`it is ${metadata.format}`));
  if (metadata.width * metadata.height > MAX_IMAGE_PIXELS) {
    const size = `${metadata.width}×${metadata.height} pixels, over the limit of ${MAX_IMAGE_PIXELS / 1e6} million`;
    throw new InputError("too-large", `${nameOf(source)} has ${size}; crop it or scale it down`);
  }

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
