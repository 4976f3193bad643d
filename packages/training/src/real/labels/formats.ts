import { readFile } from "node:fs/promises";
import { thinOut } from "../../fit/measure/statistics.ts";
import { coco } from "./coco.ts";
import type { LabelFiles } from "./files.ts";
import { badLabels, type LabelledImage } from "./format.ts";
import { masks } from "./masks.ts";
import { yolo } from "./yolo.ts";

/** A set that has its labels in several is read as the first. */
export const LABEL_FORMATS = { coco, yolo, masks };
export type LabelFormatName = keyof typeof LABEL_FORMATS;

/** CVAT's own XML, Pascal VOC, LabelMe, Datumaro and Label Studio. */
const OTHER_FORMATS = /<annotations?[\s>]|"(shapes|annotations)"\s*:/;

/** Undefined if there are none. */
export async function findLabels(
  files: LabelFiles,
  note: (text: string) => void,
): Promise<LabelledImage[] | undefined> {
  for (const format of Object.values(LABEL_FORMATS)) {
    const images = await format.read(files, note);
    if (images) return images;
  }
  // Frames whose labels went unread would be learnt as healthy.
  for (const path of thinOut(
    files.labels.filter((each) => /\.(xml|json)$/i.test(each)),
    8,
  ))
    if (OTHER_FORMATS.test(await readFile(path, "utf8")))
      throw badLabels(
        `${path} holds labels in a format that is not read. Export them as COCO, YOLO or masks.`,
      );
  return undefined;
}
