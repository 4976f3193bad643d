import { Analyser, ignoreChamber, type Segmenter } from "@bedtwin/monitor";
import {
  countPixels,
  dilateSpans,
  intersectSpans,
  iouOf,
  type Overlap,
  overlapOf,
  poolOverlaps,
  type Spans,
} from "@bedtwin/scene";
import type { RealFrame, RealFrames, RealView } from "./real-frames.ts";

/** A finding this near to a labelled defect is of that defect. */
const NEAR_MM = 3;

/** So much of the finding or of the defect must be shared, since a streak crosses whatever lies in its lane. */
const SHARED = 0.25;

/** What the monitor makes of real frames, each judged alone. */
export interface FindingScores {
  frames: number;
  /** Too dark, blank or blurred. They are in no other count. */
  unjudged: number;
  /** The frames with no labelled defect, and those of them that have a false finding. */
  soundFrames: number;
  soundFlagged: number;
  /** Findings that lie on no labelled defect. */
  falseFindings: number;
  /** The labelled defects, those with a finding on them, and those with one of their own kind. */
  defects: number;
  found: number;
  named: number;
  /** Intersection over union of melted metal. Null if no frame has its parts outlined. */
  metalIou: number | null;
}

export async function scoreFindings(sets: readonly RealFrames[], model: Segmenter): Promise<FindingScores> {
  const counts = {
    frames: 0,
    unjudged: 0,
    soundFrames: 0,
    soundFlagged: 0,
    falseFindings: 0,
    defects: 0,
    found: 0,
    named: 0,
  };
  const overlaps: Overlap[] = [];
  for (const { frames, ...view } of sets) {
    for (const frame of frames) {
      const { judged, defects: findings, observed } = await judge(frame, view, model);
      counts.frames++;
      counts.unjudged += +!judged;
      if (!judged) continue;
      if (frame.metal && model.only !== "patches") overlaps.push(overlapOf(observed, frame.metal));
      const reachPx = Math.round(NEAR_MM / view.grid.mmPerPx);
      const labelled = frame.defects.map(({ kind, spans }) => ({
        kind,
        spans,
        near: dilateSpans(spans, view.grid, reachPx),
      }));
      const wrong = findings.filter(
        ({ spans }) =>
          !labelled.some((defect) => isOf(spans, defect)) &&
          2 * countPixels(intersectSpans(spans, frame.ignored)) < countPixels(spans),
      );
      counts.falseFindings += wrong.length;
      counts.soundFrames += +(labelled.length === 0);
      counts.soundFlagged += +(labelled.length === 0 && wrong.length > 0);
      for (const defect of labelled) {
        const onIt = findings.filter(({ spans }) => isOf(spans, defect));
        counts.defects++;
        counts.found += +(onIt.length > 0);
        counts.named += +onIt.some(({ kind }) => kind === defect.kind);
      }
    }
  }
  return { ...counts, metalIou: overlaps.length > 0 ? iouOf(poolOverlaps(overlaps)) : null };
}

function isOf(finding: Spans, { spans, near }: Record<"spans" | "near", Spans>): boolean {
  const shared = (other: Spans): number => countPixels(intersectSpans(finding, other));
  return shared(near) >= SHARED * countPixels(finding) || shared(spans) >= SHARED * countPixels(spans);
}

/** A title and a figure for each score that these frames can give. */
export function findingCells(scores: FindingScores): [title: string, figure: string][] {
  const { unjudged, frames, soundFrames, soundFlagged, falseFindings, defects, found, named, metalIou } =
    scores;
  const cells: [title: string, figure: string, applies: boolean][] = [
    ["False findings", `${falseFindings}`, true],
    ["Sound frames flagged", `${soundFlagged} of ${soundFrames}`, soundFrames > 0],
    ["Labelled defects found", `${found} of ${defects}`, defects > 0],
    ["Found as their kind", `${named} of ${defects}`, defects > 0],
    ["Metal IoU", metalIou?.toFixed(3) ?? "", metalIou !== null],
    ["Frames unfit to judge", `${unjudged} of ${frames}`, unjudged > 0],
  ];
  return cells.flatMap(([title, figure, applies]) => (applies ? [[title, figure]] : []));
}

/** The model as the monitor uses it on this view. */
export function modelFor({ showsChamber }: RealView, model: Segmenter): Segmenter {
  return showsChamber ? ignoreChamber(model) : model;
}

async function judge(
  { bed, before }: RealFrame,
  view: RealView,
  model: Segmenter,
): ReturnType<Analyser["analyse"]> {
  const analyser = new Analyser(modelFor(view, model), view);
  const moment = { layer: 2, phase: view.phase, attempt: 1 };
  const earlier =
    view.phase === "exposure" ? ({ phase: "recoat" } as const) : ({ layer: 1, phase: "exposure" } as const);
  if (before) await analyser.analyse({ ...moment, ...earlier }, before);
  return analyser.analyse(moment, bed);
}
