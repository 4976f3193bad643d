import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import {
  DIRECTIONS,
  type GreyImage,
  InputError,
  PHASES,
  readGreyImage,
  type Spans,
  splitSpans,
  SURFACE_DEFECTS,
  toSpans,
  transposeImage,
} from "@bedtwin/scene";
import { CLASSES, IGNORE } from "@bedtwin/synth-data";
import { z } from "zod";
import { thinOut } from "../fit/measure/statistics.ts";
import type { TrainingFrame } from "./samples/training-frames.ts";

const INDEX = "samples.jsonl";

/** They are held in memory, at a byte each. */
const MOST_PIXELS = 5e8;

const sampleSchema = z.object({
  file: z.string(),
  name: z.string(),
  split: z.string(),
  phase: z.enum(PHASES),
  recoater: z.enum(DIRECTIONS),
  width: z.int(),
  height: z.int(),
  cameraFaults: z.array(z.string()),
});
type Sample = z.output<typeof sampleSchema>;

/** Whether `bedtwin dataset` wrote this folder. */
export function isDataset(folder: string): boolean {
  return existsSync(join(folder, INDEX));
}

/** The frames of a dataset's training split, without those that a fault of the camera spoils. */
export async function* datasetFrames(
  folder: string,
  leastPx: number,
  note: (text: string) => void,
): AsyncGenerator<TrainingFrame> {
  const all = (await readIndex(folder)).filter(({ split }) => split === "train");
  const usable = all.filter(
    ({ cameraFaults, width, height }) => cameraFaults.length === 0 && Math.min(width, height) >= leastPx,
  );
  if (usable.length === 0 || !existsSync(join(folder, "masks"))) {
    throw new InputError(
      "bad-dataset",
      `${folder} has no training frames of at least ${leastPx} pixels a side with their masks. Export some with --format masks.`,
    );
  }
  const pixels = usable.reduce((sum, { width, height }) => sum + width * height, 0);
  const chosen = thinOut(usable, Math.ceil(usable.length * Math.min(1, MOST_PIXELS / pixels)));
  note(`${folder}: ${chosen.length} of the ${all.length} frames of its training split.`);
  for (const sample of chosen) yield await readFrame(folder, sample);
}

async function readIndex(folder: string): Promise<Sample[]> {
  const lines = (await readFile(join(folder, INDEX), "utf8")).trim().split(/\s*\n\s*/);
  return lines.map((line, at) => {
    try {
      return sampleSchema.parse(JSON.parse(line));
    } catch (cause) {
      const where = `${join(folder, INDEX)}:${at + 1}`;
      throw new InputError("bad-dataset", `${where} is not a sample. Export the dataset again.`, { cause });
    }
  });
}

async function readFrame(folder: string, { file, name, phase, recoater }: Sample): Promise<TrainingFrame> {
  const alongRows = (image: GreyImage): GreyImage => (recoater.endsWith("x") ? image : transposeImage(image));
  const paths = [join(folder, file), join(folder, "masks", "train", `${name}.png`)];
  const [bed, mask] = (await Promise.all(paths.map((path) => readGreyImage(path)))).map(alongRows);
  const classes = splitSpans(toSpans(mask.data, mask.width));
  const spansOf = (id: number): Spans => classes.get(id) ?? new Uint16Array();
  const defects = SURFACE_DEFECTS.flatMap((kind) => [
    { kind, spans: spansOf(CLASSES.indexOf(kind)), visible: true },
    // A class mask does not say which kind a faint defect is, so none is demanded or denied there.
    { kind, spans: spansOf(IGNORE), visible: false },
  ]);
  return {
    bed,
    phase,
    metal: spansOf(CLASSES.indexOf("part")),
    defects,
    supports: spansOf(CLASSES.indexOf("support")),
  };
}
