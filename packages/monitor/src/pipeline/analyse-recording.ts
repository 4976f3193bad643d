import { realpathSync, statSync } from "node:fs";
import { InputError } from "@bedtwin/scene";
import { folderSource } from "../sources/folder/listing.ts";
import { isHdf5 } from "../sources/peregrine/peregrine-file.ts";
import { byMoment, type RecordedJob } from "../sources/recorded-job.ts";
import { openRecording, requireSettings } from "../sources/recording.ts";
import { Store } from "../store/store.ts";
import { withStoreModel } from "../store/taught-models.ts";
import { newJob } from "./build-job.ts";
import { captureOf, readMoment } from "./capture.ts";
import { jpegCopies } from "./jpeg-copies.ts";
import { loadJudge } from "./load-judge.ts";
import { partsSeen } from "./parts-seen.ts";
import { Recorder, type WatchReport } from "./recorder.ts";
import { type WatchOptions, watchSource } from "./watch-source.ts";

export type AnalysisOptions = Omit<WatchOptions, "webhook" | "retention" | "once"> & { store: string };

/**
 * Judges a folder of recorded frames, or a build in Peregrine's HDF5 layout, into a store. What the store has of it
 * already is not judged again, and a folder with nothing new gives no report.
 */
export async function analyseRecording(path: string, options: AnalysisOptions): Promise<WatchReport[]> {
  if (!isHdf5(path)) return watchSource(folderSource(path), { ...options, once: true });
  const { jobs, notes, close } = await openRecording(path, options);
  let store: Store | undefined;
  try {
    requireSettings(jobs);
    for (const note of notes) options.onNote?.(note);
    store = new Store(options.store, { isRepeatable: true });
    return [await recordFile(realpathSync(path), jobs[0], store, options)];
  } finally {
    store?.close();
    close();
  }
}

/** The file keeps the frames, and the store small copies. */
async function recordFile(
  source: string,
  recorded: RecordedJob,
  store: Store,
  options: AnalysisOptions,
): Promise<WatchReport> {
  const layout = await recorded.layout();
  if (layout instanceof InputError) throw layout;
  const described = newJob("", recorded, layout);
  const { size, mtimeMs } = statSync(source);
  // A file that has been written again, or is taken for another bed, is another build.
  const bedMm = recorded.settings.bedMm ?? recorded.recorded.bedMm;
  const build = [source, size, Math.round(mtimeMs), bedMm, described.recoatDirection].join(" ");
  const job = { ...described, build, machine: "peregrine", parts: store.buildOfRun(build)?.job.parts ?? [] };
  const judge = await loadJudge(withStoreModel(options, options.store));
  const recorder = new Recorder({ ...options, store, judge, job, source, previews: jpegCopies });
  try {
    for (const frames of byMoment(recorded.frames)) {
      if (options.signal?.aborted) return await recorder.end();
      if (recorder.isLate(frames[0])) continue;
      const capture = captureOf(await readMoment(recorded, frames), recorded.references, job);
      recorder.describe({
        layerCount: job.layerCount,
        parts: partsSeen(recorder.job.parts, capture.reference),
      });
      await recorder.record(capture.fault ? { ...capture, pictures: [] } : capture);
    }
  } catch (error) {
    // If the store is full, recording the build's end fails too. The first error is the more useful one.
    await recorder.end().catch(() => {});
    throw error;
  }
  return recorder.end("completed");
}
