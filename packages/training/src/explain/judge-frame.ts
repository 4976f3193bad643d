import {
  analyseJob,
  loadJudge,
  openRecording,
  readSettings,
  requireSettings,
  type Segmentation,
  type Segmenter,
} from "@bedtwin/monitor";
import { InputError, type Spans, SURFACE_DEFECTS, type SurfaceDefect, uniteSpans } from "@bedtwin/scene";
import type { FolderFlags } from "../fit/sample.ts";
import type { HeatMapTarget, Question } from "./network-passes.ts";

export interface JudgedFrame extends Pick<Question, "bed" | "phase" | "recoatDirection"> {
  /** Where the network found each kind, the defects first. */
  found: Map<HeatMapTarget, Spans>;
  /** The defect with the highest score, found or not. */
  likeliest: SurfaceDefect;
  notes: string[];
}

/** As `inspect` judges a frame by itself. */
export async function judgeFrame(file: string, model: string, flags: FolderFlags): Promise<JudgedFrame> {
  const settings = await readSettings({ ...flags, model });
  const { jobs, notes, close } = await openRecording(file, settings);
  close();
  const [job] = jobs;
  if (jobs.length > 1 || job.frames.length > 1)
    throw new InputError("bad-image", `${file} holds several frames. Name one image file.`);
  requireSettings(jobs);

  const judge = await loadJudge(settings);
  let seen: Segmentation | undefined;
  const segmenter: Segmenter = {
    ...judge.segmenter,
    segment: async (...frame) => (seen = await judge.segmenter.segment(...frame)),
  };
  const analysed = (await analyseJob(job, job.frames, { ...judge, segmenter }).next()).value!;
  if (analysed.fault) throw new InputError("bad-image", analysed.fault);
  const { phase, defects, grounds = [], observed } = analysed.result;

  const found = new Map<HeatMapTarget, Spans>();
  for (const [at, { scoredAs, summary }] of grounds.entries()) {
    if (scoredAs)
      found.set(scoredAs, uniteSpans([defects[at].spans, found.get(scoredAs) ?? new Uint16Array()]));
    else notes.push(`${summary}. A rule says so and not the network, so that has no heat map.`);
  }
  if (observed.length > 0) found.set("metal", observed);
  const { recoatDirection } = analysed.job;
  return {
    bed: analysed.beds[0],
    phase,
    recoatDirection,
    found,
    likeliest: likeliestIn(seen?.defects),
    notes,
  };
}

function likeliestIn(scores: Float32Array = Float32Array.of(0)): SurfaceDefect {
  const best = scores.reduce((most, score, at) => (score > scores[most] ? at : most), 0);
  return SURFACE_DEFECTS[Math.floor((best * SURFACE_DEFECTS.length) / scores.length)];
}
