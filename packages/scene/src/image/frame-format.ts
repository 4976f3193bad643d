import { InputError } from "../errors.ts";
import type { SensorSpec } from "../machine/sensor.ts";
import type { Frame, GreyImage } from "../vocabulary.ts";
import { bitsNeeded, bitsTagged } from "./bit-depth.ts";
import { decodeOpened, type ImageSource, openImage } from "./decode.ts";
import { encodeGrey, readGreyImage, toGrey } from "./grey.ts";

/** Raw formats are rows of pixels with no header: one byte each, or two with the low byte first. */
const RAW_BITS = { grey: 8, grey12: 12, grey16: 16 } as const;

/** By the first byte of a file. */
const FILE_FORMATS = { 0x89: "png", 0xff: "jpeg", 0x42: "bmp", 0x49: "tiff" } as const;
type FileFormat = (typeof FILE_FORMATS)[keyof typeof FILE_FORMATS];

export type FrameFormat = keyof typeof RAW_BITS | FileFormat;

export function fileFormatOf(file: Uint8Array): FileFormat {
  return FILE_FORMATS[file[0] as keyof typeof FILE_FORMATS] ?? "tiff";
}

function isFileFormat(format: FrameFormat): format is FileFormat {
  return Object.values<FrameFormat>(FILE_FORMATS).includes(format);
}

export interface FrameHeader {
  width: number;
  height: number;
  /** For a 16-bit file: the bits that its values need, and those that its tags state. */
  depth?: { needed: number; tagged?: number };
}

/** Only a 16-bit file is decoded for this. */
export async function readFrameHeader(source: ImageSource): Promise<FrameHeader> {
  const opened = await openImage(source);
  const { autoOrient, depth } = opened.metadata;
  if (depth !== "ushort") return autoOrient;
  const needed = bitsNeeded(await decodeOpened(opened));
  return { ...autoOrient, depth: { needed, tagged: bitsTagged(opened.bytes) } };
}

/** A frame as it leaves a camera. */
export interface EncodedFrame {
  format: FrameFormat;
  width: number;
  height: number;
  data: Uint8Array;
}

/** The bytes that a camera with this sensor sends. Raw pixels are shared, not copied. */
export async function encodeFrame(
  { image, samples }: Pick<Frame, "image" | "samples">,
  { bits, jpegQuality }: SensorSpec,
): Promise<EncodedFrame> {
  const { width, height } = image;
  if (jpegQuality)
    return { format: "jpeg", width, height, data: await encodeGrey(image, "jpeg", jpegQuality) };
  const { buffer, byteOffset, byteLength } = samples ?? image.data;
  const format = bits === 8 ? "grey" : (`grey${bits}` as const);
  return { format, width, height, data: new Uint8Array(buffer, byteOffset, byteLength) };
}

/** A frame as 8-bit grey, exactly as a file of the same pixels would be read. `usedBits` is for 16-bit frames. */
export async function decodeFrame(
  { format, width, height, data }: EncodedFrame,
  usedBits?: number,
): Promise<GreyImage> {
  if (isFileFormat(format)) return readGreyImage(data, usedBits);
  if (!Object.hasOwn(RAW_BITS, format)) {
    const known = `${Object.keys(RAW_BITS).join(", ")}, jpeg, png, tiff or bmp`;
    throw new InputError("bad-image", `The frame's format is ${JSON.stringify(format)}; send ${known}`);
  }
  const bits = RAW_BITS[format];
  const expected = width * height * Math.ceil(bits / 8);
  if (data.length !== expected) {
    const needs = `${width}×${height} pixels of ${format} take ${expected}`;
    throw new InputError("bad-image", `The frame has ${data.length} bytes, but ${needs}; check the camera`);
  }
  // The copy aligns the numbers.
  const samples = bits === 8 ? data : new Uint16Array(new Uint8Array(data).buffer);
  return toGrey(
    { width, height, channels: 1, samples },
    2 ** (8 - (bits === 16 ? (usedBits ?? bits) : bits)),
  );
}
