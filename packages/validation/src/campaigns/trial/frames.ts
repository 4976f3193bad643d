import type { TruthEvent } from "@bedtwin/synth-data";
import { catches, type ReportedFinding } from "../../run/finding.ts";
import { type Score, scoreFindings } from "../../run/score.ts";
import type { Answer } from "./answer.ts";

/** What a monitor made of each frame of a build, beside the truth. */
export interface JudgedFrames {
  answers: Answer[];
  truth: TruthEvent[];
  /** The findings of all answers, in order. */
  claims: ReportedFinding[];
  trueClaims: Set<ReportedFinding>;
  layers: Score["layers"];
  /** How long each verdict took, the quickest first. */
  waitsMs: number[];
}

/** In `cutLayers` the link failed, so the monitor is blamed neither for a frame that it could not judge nor for its time. */
export function framesOf(answers: Answer[], truth: TruthEvent[], cutLayers: Set<number>): JudgedFrames {
  const claims = answers.flatMap(({ findings }) => findings);
  const looks = answers.map(({ layer, judged }) => ({ layer, judged: judged || cutLayers.has(layer) }));
  return {
    answers,
    truth,
    claims,
    trueClaims: new Set(claims.filter((claim) => truth.some((event) => catches(claim, event)))),
    layers: scoreFindings(truth, claims, looks).layers,
    waitsMs: answers
      .flatMap(({ layer, waitedMs }) => (cutLayers.has(layer) ? [] : waitedMs))
      .sort((a, b) => a - b),
  };
}

export function layersIn(items: readonly { layer: number }[]): number {
  return new Set(items.map(({ layer }) => layer)).size;
}
