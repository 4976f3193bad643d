import { encodeFramePng } from "@bedtwin/scene";
import { Planes } from "../bed/planes.ts";
import type { Tile } from "./contact-sheet.ts";
import { type Destination, factsOf, type Packed, type SampleRecord } from "./formats/format.ts";
import { type FormatName, formatOf } from "./formats/formats.ts";
import type { Allotment } from "./lots.ts";
import type { Recipe } from "./recipe.ts";
import { samplesOfLots } from "./samples.ts";
import { TileScout } from "./tile-scout.ts";

/** There are about this many tasks, so that workers end together, until each is as large as a shard should be. */
const TASKS = 48;
const MOST_SAMPLES_PER_TASK = 500;

/** Of a frame as PNG, and of its line in the index. */
const USUAL_BYTES = { perPixel: 0.53, record: 5000 };

/** Lots that follow each other in one split. */
export interface Task {
  lots: number[];
  samples: number;
}

/** All that decides a dataset's bytes, as plain data. */
export interface DatasetOrder {
  recipe: Recipe;
  allotment: Allotment;
  formats: FormatName[];
  tasks: Task[];
}

export interface TaskResult {
  /** Each sample, with what each format keeps of it. */
  samples: [SampleRecord, unknown[]][];
  tiles: Tile[];
}

type WriteTask = (task: number, out: Destination, onSample: () => void) => Promise<TaskResult>;

export function tasksOf({ lots }: Allotment): Task[] {
  const count = lots.reduce((sum, { samples }) => sum + samples, 0);
  const most = Math.min(count / TASKS, MOST_SAMPLES_PER_TASK);
  const tasks: Task[] = [];
  for (const [lot, { split, samples }] of lots.entries()) {
    if (split !== lots[lot - 1]?.split || tasks.at(-1)!.samples + samples > most)
      tasks.push({ lots: [], samples: 0 });
    tasks.at(-1)!.lots.push(lot);
    tasks.at(-1)!.samples += samples;
  }
  return tasks;
}

/** Roughly what a sample of so many pixels takes on disk. */
export function bytesPerSample(formats: readonly FormatName[], pixels: number): number {
  const image = formats.some((name) => !formatOf(name).packed) ? USUAL_BYTES.perPixel * pixels : 0;
  return formats.reduce((sum, name) => sum + formatOf(name).bytes(pixels), image + USUAL_BYTES.record);
}

/** Gives what makes a task's samples and writes each in every format. It does one task at a time. */
export function taskWriter({ recipe, allotment, formats, tasks }: DatasetOrder): WriteTask {
  const planes = new Planes();
  const hasImages = formats.some((name) => !formatOf(name).packed);
  return async (task, out, onSample) => {
    const writers = formats.map((name) => formatOf(name).open(out, task, recipe));
    const scout = new TileScout(task, tasks.length, tasks[task].samples);
    const samples: TaskResult["samples"] = [];
    for await (const sample of samplesOfLots(recipe, allotment, tasks[task].lots, planes)) {
      const image = `images/${sample.split}/${sample.name}.png`;
      if (hasImages) await out.write(image, encodeFramePng(sample.image));
      const kept = [];
      for (const writer of writers) kept.push(await writer.add(sample));
      samples.push([{ file: hasImages ? image : (kept[0] as Packed).file, ...factsOf(sample) }, kept]);
      await scout.consider(sample);
      onSample();
    }
    for (const writer of writers) await writer.close?.();
    return { samples, tiles: scout.tiles };
  };
}
