import type { EncodedFrame, Moment, Outcome, Spans } from "@bedtwin/scene";
import type { FrameResult, Job, PlainDefect } from "../result.ts";

/** What the printer last said about itself. */
export interface PrinterStatus {
  /** Such as `building` or `paused`. */
  state: string;
  /** Why it is in that state; empty when there is nothing to say. */
  reason: string;
  excluded: number[];
}

export interface StoredBuild {
  id: number;
  job: Job;
  /** Where the frames came from, such as an `opc.tcp://` address. */
  source: string;
  /** ISO 8601, in UTC. */
  startedAt: string;
  endedAt: string | null;
  /** Null while the build runs, and when its monitor left before the end. */
  outcome: Outcome | null;
  /** Whether a monitor is writing to it at this moment. If not, `printer` is only the last that was heard. */
  live: boolean;
  printer: PrinterStatus;
  /** The highest layer with a result, or 0. */
  lastLayer: number;
  /** Free JSON for whoever ran the build. The monitor never reads it. */
  extra: Record<string, unknown>;
}

/** A result without its masks, which makes it plain JSON. */
export interface StoredResult extends Omit<FrameResult, "defects" | "observed"> {
  /** Grows with each result in the store. Ask for what came after it to follow a live build. */
  cursor: number;
  recordedAt: string;
  defects: PlainDefect[];
}

/** The masks of one result. Those that were not recorded are empty. */
export interface StoredMasks {
  reference: Spans;
  observed: Spans;
  /** In the order of the result's defects. */
  defects: Spans[];
}

export interface Picture extends EncodedFrame {
  /** Counts from 1. */
  lamp: number;
  /** True for a picture on the job's grid, false for the camera's own view. */
  rectified: boolean;
}

export type StoredPicture = Picture & Moment;

/** What is kept beside a result. */
export interface Evidence {
  reference?: Spans;
  pictures?: Picture[];
}
