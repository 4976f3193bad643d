import { readFile } from "node:fs/promises";
import {
  decodeFrame,
  type EncodedFrame,
  fileFormatOf,
  type FrameHeader,
  type GreyImage,
  InputError,
  type Size,
} from "@bedtwin/scene";
import { crc32 } from "@node-rs/crc32";

/** A frame as it came, with its pixels or else the reason that it has none. */
export interface ReadFrame {
  picture: EncodedFrame & { image?: GreyImage };
  fault?: string;
}

export interface FrameFile extends ReadFrame {
  crc: number;
}

/** What all frames of one build share. */
export interface FrameLayout extends Size {
  /** For 16-bit frames: how many bits the camera uses, and what says so. */
  depth?: { bits: number; origin: "file" | "frames" };
}

/** A build's size and depth are those of this many of its first frames. */
export const FIRST_FRAMES = 8;

/** `name` stands for the file in a fault. */
export async function readFrameFile(path: string, name: string, bits?: number): Promise<FrameFile> {
  const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => error);
  const data = bytes instanceof Error ? new Uint8Array() : bytes;
  const { picture, fault } = await decodeOrExplain(fileFrame(data), bits);
  const why = bytes instanceof Error ? `The image cannot be opened (${bytes.code})` : fault;
  return { picture, crc: crc32(data), fault: why?.replace("The image", () => name).split(";")[0] };
}

/** Its size is known once it has been decoded. */
export function fileFrame(data: Uint8Array): EncodedFrame {
  return { format: fileFormatOf(data), width: 0, height: 0, data };
}

export async function decodeOrExplain(frame: EncodedFrame, bits?: number): Promise<ReadFrame> {
  try {
    const image = await decodeFrame(frame, bits);
    return { picture: { ...frame, width: image.width, height: image.height, image } };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { picture: frame, fault: error.message };
  }
}

/** The size that most of these frames have, and the depth that holds them all. */
export function commonLayout(headers: readonly FrameHeader[]): FrameLayout {
  const alike = (size: Size): FrameHeader[] =>
    headers.filter(({ width, height }) => width === size.width && height === size.height);
  const [{ width, height }] = headers.toSorted((a, b) => alike(b).length - alike(a).length);
  const depths = alike({ width, height }).flatMap(({ depth }) => depth ?? []);
  if (depths.length === 0) return { width, height };
  const needed = Math.max(...depths.map((depth) => depth.needed));
  const tagged = depths.find((depth) => depth.tagged)?.tagged;
  // A writer may tag the camera's bits and stretch the values to 16 all the same.
  const isTrue = tagged !== undefined && needed <= tagged + 2;
  return {
    width,
    height,
    depth: isTrue ? { bits: tagged, origin: "file" } : { bits: needed, origin: "frames" },
  };
}
