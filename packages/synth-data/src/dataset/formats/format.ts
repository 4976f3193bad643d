import { createWriteStream } from "node:fs";
import { copyFile, link as hardLink } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { encodeIdPng } from "@bedtwin/scene";
import type { Recipe } from "../recipe.ts";
import type { Split } from "../recipe-schema.ts";
import { backgroundOf, type MaskName } from "../sample.ts";
import type { DatasetSample } from "../generate-samples.ts";

/** Where files go. They are named from the dataset's folder, with forward slashes. */
export interface Destination {
  write(file: string, content: Uint8Array | string): Promise<void>;
  /** The path at which to write `file` in some other way. */
  reserve(file: string): string;
}

/** A sample without its pixels, and the file that holds its image. */
export interface SampleRecord extends Omit<DatasetSample, "image" | "masks"> {
  file: string;
}

/** Writes the samples of one task, which are whole builds of one split, in order. */
export interface Writer<Kept> {
  /** Gives what the merge will need of the sample, as JSON. */
  add(sample: DatasetSample): Promise<Kept>;
  close?(): Promise<void>;
}

/** What a format that holds its own images keeps, at least. */
export interface Packed {
  file: string;
}

export interface Format<Kept = void> {
  /** For the card: each path that it writes, and what is there. */
  layout: Record<string, string>;
  /** Whether it holds the images itself, and so keeps a {@link Packed}. If not, they are in `images`. */
  packed: boolean;
  /** What it asks of the recipe, each with the reason to give a user whose recipe differs. */
  needs?: { rectified?: string; bothPhases?: string };
  /** Roughly what it writes of a sample with so many pixels. */
  bytes(pixels: number): number;
  open(out: Destination, task: number, recipe: Recipe): Writer<Kept>;
  /** Writes what spans all tasks. The entries may be gone through more than once, and need not fit in memory. */
  merge?(entries: Iterable<[SampleRecord, Kept]>, out: Destination): Promise<void>;
}

/** Writes a text that may be too long for one string. */
export function writePieces(out: Destination, file: string, pieces: Iterable<string>): Promise<void> {
  return pipeline(pieces, createWriteStream(out.reserve(file)));
}

/** Where a sample's image is, unless every format holds its own. */
export function imageFile({ split, name }: DatasetSample): string {
  return `images/${split}/${name}.png`;
}

/** Gives a sample's image a second name. Trainers follow a symbolic link away, and exFAT has no hard ones. */
export function linkImage(out: Destination, sample: DatasetSample, file: string): Promise<void> {
  const [image, link] = [out.reserve(imageFile(sample)), out.reserve(file)];
  return hardLink(image, link).catch(() => copyFile(image, link));
}

export function splitsOf(entries: Iterable<[SampleRecord, unknown]>): Split[] {
  const splits = new Set<Split>();
  for (const [{ split }] of entries) splits.add(split);
  return [...splits];
}

export function maskPng({ masks, width, height }: DatasetSample, mask: MaskName): Promise<Uint8Array> {
  return encodeIdPng(masks[mask], width, height, backgroundOf(mask));
}

export function sampleFactsOf({
  image: _image,
  masks: _masks,
  ...facts
}: DatasetSample): Omit<SampleRecord, "file"> {
  return facts;
}
