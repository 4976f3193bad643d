import { realpathSync, statSync } from "node:fs";
import { InputError, type Moment, resampleReference, wholeFrame } from "@bedtwin/scene";
import { BedView } from "../rectify/bed-view.ts";
import type { BuildJob } from "../result.ts";
import { jpegCopies } from "./jpeg-copies.ts";
import { type Capture, Recorder, type RecorderOptions, type WatchReport } from "./recorder.ts";
import { type BedSettings, bedOf, FOLDER_DEFAULTS, type FolderSettings } from "../sources/folder/settings.ts";
import { partsSeen } from "./parts-seen.ts";
import type { PeregrineFile } from "../sources/peregrine/peregrine-file.ts";

/** Each comes before what the file says. */
type Overrides = Pick<FolderSettings, "bedMm" | "layerUm" | "recoatAxis">;

export interface PeregrineOptions extends Omit<RecorderOptions, "job" | "source" | "previews">, Overrides {
  /** Aborting it ends the work after the frame in hand. */
  signal?: AbortSignal;
}

/** Judges and stores every frame of the file that the store lacks. The file keeps the frames, and the store small copies. */
export async function recordPeregrine(
  path: string,
  file: PeregrineFile,
  options: PeregrineOptions,
): Promise<WatchReport> {
  const source = realpathSync(path);
  const { bedMm, recoatAxis } = options;
  const { notes, ...bed } = bedOf({ bedMm, recoatAxis }, file);
  const job = jobOf(source, file, bed, options.layerUm);
  const { parts } = options.store.buildOfRun(job.build)?.job ?? job;
  const recorder = new Recorder({ ...options, job: { ...job, parts }, source, previews: jpegCopies });
  for (const note of [...notes, ...file.notes]) options.onNote?.(note);
  try {
    for (const layer of file.layers) {
      for (const phase of file.phases) {
        if (options.signal?.aborted) return await recorder.end();
        const moment = { layer, phase, attempt: 1 };
        if (recorder.isLate(moment) || !file.has(layer, phase)) continue;
        const look = lookAt(file, moment, job);
        const seen = partsSeen(recorder.job.parts, look.reference);
        if (seen.length > recorder.job.parts.length)
          recorder.describe({ layerCount: job.layerCount, parts: seen });
        await recorder.record(look);
      }
    }
  } catch (error) {
    // A store that is full cannot take the end either, and the first failure says more.
    await recorder.end().catch(() => {});
    throw error;
  }
  return recorder.end("completed");
}

function jobOf(
  source: string,
  file: PeregrineFile,
  { bedMm, recoatDirection }: BedSettings,
  layerUm?: number,
): BuildJob {
  const { size, mtimeMs } = statSync(source);
  return {
    // A file that has been written again, or is taken for another bed, is another build.
    build: [source, size, Math.round(mtimeMs), bedMm, recoatDirection].join(" "),
    name: file.name,
    machine: "peregrine",
    grid: new BedView(file.frame, bedMm).grid,
    layerUm: layerUm ?? file.layerUm ?? FOLDER_DEFAULTS.layerUm,
    layerCount: file.layers.at(-1)!,
    recoatDirection,
    calibration: wholeFrame(file.frame),
    parts: [],
  };
}

function lookAt(file: PeregrineFile, moment: Moment, { grid }: BuildJob): Capture {
  try {
    const image = file.image(moment.layer, moment.phase);
    const planned = file.reference(moment.layer);
    return {
      ...moment,
      pictures: [{ ...image, image, format: "grey", lamp: 1, rectified: false }],
      reference: planned && resampleReference(planned, grid.width, grid.height),
    };
  } catch (error) {
    // A damaged layer costs its own verdict.
    if (!(error instanceof InputError)) throw error;
    return { ...moment, pictures: [], fault: error.message };
  }
}
