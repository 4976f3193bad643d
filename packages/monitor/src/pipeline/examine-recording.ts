import { InputError, type Size } from "@bedtwin/scene";
import type { BuildJob } from "../result.ts";
import type { NamedFrame } from "../sources/folder/moments.ts";
import { bitsOf, byMoment, type RecordedJob } from "../sources/recorded-job.ts";
import { orRefusal } from "../sources/references.ts";
import { frameOf, newJob, showsChamber } from "./build-job.ts";
import { captureOf, readMoment, type ReadMoment, referenceImageOf } from "./capture.ts";
import { type CaptureAnalysis, Examiner } from "./examiner.ts";
import type { Judge } from "./judge.ts";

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
export async function* examineJob(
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
  const begin = (job: BuildJob): { job: BuildJob; examiner: Examiner } => {
    const examiner = new Examiner(judge, job, showsChamber(recorded));
    return { job, examiner: Object.assign(examiner, { lastIncidentId }) };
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
    const { job, examiner } = current;
    const examination = await examiner.examine(captureOf(taken, recorded.references, job));
    lastIncidentId = examiner.lastIncidentId;
    yield { ...examination, frames: moment, job };
  }
}

export function isSameSize(a: Size, b: Size): boolean {
  return a.width === b.width && a.height === b.height;
}

/** Lets a task fail before anyone waits for it; the failure is thrown where it is awaited. */
export function inBackground<T>(task: Promise<T>): Promise<T> {
  task.catch(() => {});
  return task;
}
