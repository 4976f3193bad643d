// The command's help reads this list, so it imports nothing until a format is used.
import type { Format } from "./format.ts";

/** A new format is a file in this folder, named here. */
export const FORMATS = {
  masks: async () => (await import("./masks.ts")).masks,
  coco: async () => (await import("./coco.ts")).coco,
  "coco-polygons": async () => (await import("./coco.ts")).cocoPolygons,
  yolo: async () => (await import("./yolo.ts")).yolo,
  patches: async () => (await import("./patches.ts")).patches,
  anomalib: async () => (await import("./anomalib.ts")).anomalib,
  peregrine: async () => (await import("./peregrine.ts")).peregrine,
  webdataset: async () => (await import("./webdataset.ts")).webdataset,
} satisfies Record<string, () => Promise<Format<unknown>>>;

export type FormatName = keyof typeof FORMATS;
export const FORMAT_NAMES = Object.keys(FORMATS) as FormatName[];
export const DEFAULT_FORMAT: FormatName = "masks";

export function loadFormats(names: readonly FormatName[]): Promise<Format<unknown>[]> {
  return Promise.all(names.map((name) => FORMATS[name]()));
}
