import { encodeFramePng, SURFACE_DEFECTS } from "@bedtwin/scene";
import { SHEET, type Tile, tileOf } from "./contact-sheet.ts";
import { type Destination, factsOf, type Packed, type SampleRecord } from "./formats/format.ts";
import { type FormatName, formatOf } from "./formats/formats.ts";
import type { Allotment } from "./lots.ts";
import type { Recipe } from "./recipe.ts";
import { type DatasetSample, samplesOfLot } from "./samples.ts";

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

/** Makes a task's samples, and writes each in every format. */
export async function writeTask(
  { recipe, allotment, formats, tasks }: DatasetOrder,
  task: number,
  out: Destination,
  onSample: () => void,
): Promise<TaskResult> {
  const writers = formats.map((name) => formatOf(name).open(out, task, recipe));
  const hasImages = formats.some((name) => !formatOf(name).packed);
  const result: TaskResult = { samples: [], tiles: [] };
  const wishes = wishesOf(task, tasks.length);
  for (const lot of tasks[task].lots) {
    for await (const sample of samplesOfLot(recipe, allotment, lot)) {
      const image = `images/${sample.split}/${sample.name}.png`;
      const [kept] = await Promise.all([
        Promise.all(writers.map((writer) => writer.add(sample))),
        hasImages && out.write(image, encodeFramePng(sample.image)),
      ]);
      if (grantWish(wishes, sample, tasks[task].samples - result.samples.length))
        result.tiles.push(await tileOf(sample));
      result.samples.push([{ file: hasImages ? image : (kept[0] as Packed).file, ...factsOf(sample) }, kept]);
      onSample();
    }
  }
  for (const writer of writers) await writer.close?.();
  return result;
}

/** The classes that a task should show on the contact sheet. Its tiles are dealt out evenly, and ask for each class in turn. */
function wishesOf(task: number, tasks: number): string[] {
  const tiles = SHEET.columns * SHEET.rows;
  const classes = ["part", ...SURFACE_DEFECTS, "support"];
  return Array.from({ length: tiles }, (_, tile) => tile)
    .filter((tile) => Math.floor(((tile + 0.5) * tasks) / tiles) === task)
    .map((tile) => classes[tile % classes.length]);
}

/** A sample that shows a wanted class takes that tile. The task's last samples take any that are left. */
function grantWish(wishes: string[], { objects }: DatasetSample, samplesLeft: number): boolean {
  const met = wishes.findIndex((wish) => objects.some((object) => object.visible && object.class === wish));
  if (met < 0 && samplesLeft > wishes.length) return false;
  wishes.splice(met, 1);
  return true;
}
