import { coco } from "./coco.ts";
import type { Format } from "./format.ts";
import { masks } from "./masks.ts";
import { patches } from "./patches.ts";
import { peregrine } from "./peregrine.ts";
import { webdataset } from "./webdataset.ts";
import { yolo } from "./yolo.ts";

/** A new format is a file in this folder, named here. */
export const FORMATS = { masks, coco, yolo, patches, peregrine, webdataset };
export type FormatName = keyof typeof FORMATS;

export function formatOf(name: FormatName): Format<unknown> {
  return FORMATS[name] as Format<unknown>;
}
