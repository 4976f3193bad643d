import { InputError, type Size } from "@bedtwin/scene";
import type { BuildJob } from "../result.ts";
import type { NamedFrame } from "../sources/folder/read-names.ts";
import { bitsOf, byMoment, type RecordedJob } from "../sources/recorded-job.ts";
import { orRefusal } from "../sources/references.ts";
import { frameOf, newJob, showsChamber } from "./build-job.ts";
import { captureOf, readMoment, type ReadMoment, referenceImageOf } from "./capture.ts";
import { type CaptureAnalysis, CaptureAnalyser } from "./capture-analyser.ts";
import type { Judge } from "./load-judge.ts";

/** How many moments are being decoded while one is analysed. */
const READ_AHEAD = 2;

export interface AnalysedMoment extends CaptureAnalysis {
  /** One for each lamp. */
  frames: NamedFrame[];
  job: BuildJob;
}

/**
 * Judges some of a job's frames with no store. Frames of another size come from another camera, so nothing learned
 * before holds for them, and they are not judged if the settings name pixels. Incidents are numbered on from `lastIncidentId`.
 */
export async function* analyseJob(
  recorded: RecordedJob,
  frames: readonly NamedFrame[],
  judge: Judge,
  lastIncidentId = 0,
): AsyncGenerator<AnalysedMoment, void> {
  const layout = await recorded.layout();
  if (layout instanceof InputError) throw layout;
  const moments = byMoment(frames);
  const { corners, ignore } = recorded.settings;
  const namesPixels = Boolean(corners ?? ignore?.length);
  const read = (moment: NamedFrame[]): Promise<ReadMoment> =>
    inBackground(readMoment(recorded, moment, bitsOf(recorded.settings, layout)));
  const reading = moments.slice(0, READ_AHEAD).map(read);
  const begin = (job: BuildJob): { job: BuildJob; captureAnalyser: CaptureAnalyser } => {
    const captureAnalyser = new CaptureAnalyser(judge, job, showsChamber(recorded));
    return { job, captureAnalyser: Object.assign(captureAnalyser, { lastIncidentId }) };
  };
  const planned = await recorded.references?.of(frames[0], recorded.frames);
  let current = begin(newJob("", recorded, layout, referenceImageOf({ planned })));

  for (const [at, moment] of moments.entries()) {
    if (at + READ_AHEAD < moments.length) reading.push(read(moments[at + READ_AHEAD]));
    const taken = await reading.shift()!;
    const { image } = taken.files[0].picture;
    if (image && !namesPixels && !isSameSize(image, frameOf(current.job))) {
      const { width, height } = image;
      const job = orRefusal(() =>
        newJob("", recorded, { ...layout, width, height }, referenceImageOf(taken)),
      );
      if (job instanceof InputError) taken.files[0].fault = job.message;
      else current = begin(job);
    }
    const { job, captureAnalyser } = current;
    const analysis = await captureAnalyser.analyse(captureOf(taken, recorded.references, job));
    lastIncidentId = captureAnalyser.lastIncidentId;
    yield { ...analysis, frames: moment, job };
  }
}

export function isSameSize(a: Size, b: Size): boolean {
  return a.width === b.width && a.height === b.height;
}

/**
 * Keeps a promise that is awaited later from causing an unhandled rejection. Its error is thrown where it is awaited.
 */
export function inBackground<T>(task: Promise<T>): Promise<T> {
  task.catch(() => {});
  return task;
}
