import type { Action, Box, Calibration, DefectKind, Direction, Grid, Moment, Spans } from "@bedtwin/scene";

/** What a machine says about the build that it is running. */
export interface Job {
  /** The machine's own name for this run of the job; no two runs share one. */
  build: string;
  name: string;
  machine: string;
  grid: Grid;
  layerUm: number;
  layerCount: number;
  recoatDirection: Direction;
  calibration: Calibration;
  parts: { id: number; name: string }[];
}

export interface Defect {
  kind: DefectKind;
  box: Box;
  areaMm2: number;
  /** From 0 to 1. */
  confidence: number;
  /** The ids of the parts that it touches. */
  parts: number[];
  spans: Spans;
}

/** A defect without its mask, which makes it plain JSON. */
export type PlainDefect = Omit<Defect, "spans">;

export function plainDefect({ kind, box, areaMm2, confidence, parts }: Defect): PlainDefect {
  return { kind, box, areaMm2, confidence, parts };
}

/** One part in one layer, before any correction for bias or alignment. */
export interface PartMetrics {
  id: number;
  areaMm2: number;
  referenceAreaMm2: number;
  /** Null when none of the part's metal was seen. */
  centroidDistanceMm: number | null;
  /** 1 minus the area on which metal and reference disagree, over the reference's area. 1 is best. */
  match: number;
}

/** All that the monitor concludes from one frame. */
export interface FrameResult extends Moment {
  /** False when the frame is too dark, blank or otherwise unfit to say anything about the bed. */
  judged: boolean;
  action: Action;
  /** One sentence for the operator. */
  reason: string;
  defects: Defect[];
  /** Empty after a recoat, and without a reference. */
  parts: PartMetrics[];
  /** The melted metal that was seen, valued by part id; `UNPLANNED` where it belongs to no part. */
  observed: Spans;
}

/** The value, in `FrameResult.observed`, of metal that belongs to no part. */
export const UNPLANNED = 0x8000;
