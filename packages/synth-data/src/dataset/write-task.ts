import { encodeFramePng, sumBy } from "@bedtwin/scene";
import { PixelArrayPool } from "../bed/pixel-array-pool.ts";
import type { SampleAllocation } from "./allocate-samples.ts";
import type { ContactSheetTile } from "./contact-sheet.ts";
import { ContactSheetPicker } from "./contact-sheet-picker.ts";
import {
  type Destination,
  sampleFactsOf,
  type Format,
  imageFile,
  type Packed,
  type SampleRecord,
} from "./formats/format.ts";
import { type FormatName, loadFormats } from "./formats/formats.ts";
import type { Recipe } from "./recipe.ts";
import { samplesOfShares } from "./generate-samples.ts";

/** A task has at most these shares of all samples and of those left, so that workers end together, and a shard's worth. */
const MOST_PER_TASK = { ofAll: 1 / 48, ofLeft: 1 / 8, samples: 500 };

/** Progress is reported in batches, since each report wakes the parent, which takes a core from a worker. */
const SAMPLES_PER_REPORT = 4;

/** Of a frame as PNG, and of its line in the index. */
const USUAL_BYTES = { perPixel: 0.53, record: 5000 };

/** Consecutive builds of one split, with the samples that each must give. */
export interface DatasetTask {
  buildShares: number[];
  samples: number;
}

/** All that decides a dataset's bytes, as plain data. */
export interface DatasetSpec {
  recipe: Recipe;
  allotment: SampleAllocation;
  formats: FormatName[];
  tasks: DatasetTask[];
}

export interface TaskResult {
  /** Each sample, with what each format keeps of it. */
  samples: [SampleRecord, unknown[]][];
  tiles: ContactSheetTile[];
}

type WriteTask = (task: number, out: Destination, advance: (samples: number) => void) => Promise<TaskResult>;

export function tasksOf({ buildShares }: SampleAllocation): DatasetTask[] {
  const count = sumBy(buildShares, ({ samples }) => samples);
  const tasks: DatasetTask[] = [];
  let left = count;
  for (const [buildShare, { split, samples }] of buildShares.entries()) {
    const most = Math.min(MOST_PER_TASK.ofAll * count, MOST_PER_TASK.ofLeft * left, MOST_PER_TASK.samples);
    left -= samples;
    if (split !== buildShares[buildShare - 1]?.split || tasks.at(-1)!.samples + samples > most)
      tasks.push({ buildShares: [], samples: 0 });
    tasks.at(-1)!.buildShares.push(buildShare);
    tasks.at(-1)!.samples += samples;
  }
  return tasks;
}

/** Roughly what a sample of so many pixels takes on disk. */
export function bytesPerSample(formats: readonly Format<unknown>[], pixels: number): number {
  const image = formats.some(({ packed }) => !packed) ? USUAL_BYTES.perPixel * pixels : 0;
  return formats.reduce((sum, format) => sum + format.bytes(pixels), image + USUAL_BYTES.record);
}

/** Gives what makes a task's samples and writes each in every format. It does one task at a time. */
export async function taskWriter(order: DatasetSpec): Promise<WriteTask> {
  const { recipe, allotment, tasks } = order;
  const formats = await loadFormats(order.formats);
  const planes = new PixelArrayPool();
  const hasImages = formats.some(({ packed }) => !packed);
  return async (task, out, advance) => {
    const writers = formats.map((format) => format.open(out, task, recipe));
    const lookahead = new ContactSheetPicker(task, tasks.length, tasks[task].samples);
    const samples: TaskResult["samples"] = [];
    for await (const sample of samplesOfShares(recipe, allotment, tasks[task].buildShares, planes)) {
      const image = imageFile(sample);
      if (hasImages) await out.write(image, encodeFramePng(sample.image));
      const kept = [];
      for (const writer of writers) kept.push(await writer.add(sample));
      samples.push([{ file: hasImages ? image : (kept[0] as Packed).file, ...sampleFactsOf(sample) }, kept]);
      await lookahead.consider(sample);
      if (samples.length % SAMPLES_PER_REPORT === 0) advance(SAMPLES_PER_REPORT);
    }
    for (const writer of writers) await writer.close?.();
    return { samples, tiles: lookahead.tiles };
  };
}
