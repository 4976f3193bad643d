import { type AnalysedMoment, analyseJob } from "../pipeline/analyse-job.ts";
import type { Judge } from "../pipeline/load-judge.ts";
import type { NamedFrame } from "../sources/folder/read-names.ts";
import type { RecordedJob } from "../sources/recorded-job.ts";

/** A policy acts on what it has seen in a few layers running, so this many before the frame's are judged too. */
const LEAD_LAYERS = 2;

/** The verdict on one frame, without the rest of its build. */
export async function sampleVerdict(
  job: RecordedJob,
  frame: NamedFrame,
  judge: Judge,
): Promise<AnalysedMoment> {
  const run = job.frames.filter(
    ({ layer, phase, attempt }) =>
      phase === frame.phase &&
      (layer === frame.layer
        ? attempt === frame.attempt
        : layer < frame.layer && layer >= frame.layer - LEAD_LAYERS),
  );
  let last!: AnalysedMoment;
  for await (last of analyseJob(job, run, judge));
  return last;
}
