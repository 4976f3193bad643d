import type { Calibration, EncodedFrame, Moment, Outcome, Spans } from "@bedtwin/scene";
import type { Policy } from "../decide/policy/policy.ts";
import type { Annotation } from "../measure/parts/annotation.ts";
import type { FrameResult, BuildJob, PlainDefect } from "../result.ts";
import type { Segmenter } from "../segment/segmenter.ts";

export type { OperatorAction } from "../sources/operator-action.ts";
export type { Review, ReviewContent } from "./reviews.ts";

/** What the printer last said about itself. */
export interface PrinterStatus {
  /** Such as `building` or `paused`. */
  state: string;
  /** Why it is in that state; empty when there is nothing to say. */
  reason: string;
  excluded: number[];
  /** Absent where the source does not tell them. */
  dose?: number;
  exposure?: number;
  /** Where a paused printer stands, which an order to recoat or resume must name. */
  pausedAt?: Moment;
}

export interface ModelRecord {
  /** The shipped model's name, or the full path of a file. */
  name: string;
  /** Null for a segmenter that has no file. */
  sha256: string | null;
  /** How its metal was shared among the parts, if not in the default way. */
  annotation?: Annotation;
  /** For a model that does half the job. */
  only?: Segmenter["only"];
}

/** How frames are judged. */
export interface JudgingSetup {
  model: ModelRecord;
  policy: Policy;
  /** Nobody has said where the bed lies in a frame, so the chamber around it is sought and left out. */
  showsChamber: boolean;
}

/** A build gains one whenever its monitor comes back with another model, policy or calibration. */
export interface StoredJudgingSetup extends JudgingSetup {
  calibration: Calibration;
  beganAt: string;
  /** The highest layer that had a result by then. */
  afterLayer: number;
}

export interface StoredBuild {
  id: number;
  /** For a reanalysis, the build whose frames it judges again. */
  originalId: number | null;
  job: BuildJob;
  /** Those of the latest setup. Null for a build that was begun without one. */
  model: ModelRecord | null;
  policy: Policy | null;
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
  /** How often its free JSON has been set. */
  extraRevision: number;
}

/** A result without its masks, which makes it plain JSON. */
export interface StoredResult extends Omit<FrameResult, "defects" | "observed"> {
  /** Grows with each result in the store. Ask for what came after it to follow a live build. */
  cursor: number;
  recordedAt: string;
  /** When the frame was taken, if its file says: ISO 8601, which ends in Z only if its time zone is known. */
  takenAt?: string;
  /** The frame came out of order, so it was judged apart from those that came in order. */
  late: boolean;
  /** Why there was no picture to judge, as the source put it; null if there was one. */
  fault: string | null;
  defects: PlainDefect[];
}

/** A moment whose attempt, if left out, is the last. */
export type LooseMoment = Omit<Moment, "attempt"> & { attempt?: number };

export interface FramePicture extends EncodedFrame {
  /** Counts from 1. */
  lamp: number;
  /** True for a picture on the job's grid, false for the camera's own view. */
  rectified: boolean;
}

export interface StoredPicture extends FramePicture, Moment {
  /** The one that was in use when the frame was taken. */
  calibration: Calibration;
  /** How many bits of a 16-bit picture its camera used, if that is known. */
  bits?: number;
}

/** A file in a watched folder, as it was when it was judged. */
export interface SourceFile {
  /** The path within the folder, with forward slashes. */
  name: string;
  /** Its size and time of last change. */
  stamp: string;
  crc: number;
}

export interface JudgedFile extends SourceFile, Moment {
  buildId: number;
  judged: boolean;
  late: boolean;
}

/** What is written in one transaction with a result. */
export interface ResultAttachments {
  reference?: Spans;
  late?: boolean;
  fault?: string;
  files?: SourceFile[];
  takenAt?: string;
  /** Bodies for the webhook, which wait in the store until they have been delivered. */
  alarms?: object[];
}

/** A result as it was handed in, masks and all. */
export interface WholeResult extends Pick<ResultAttachments, "reference" | "late" | "fault" | "takenAt"> {
  result: FrameResult;
}

/** Which frames to delete, oldest first. Results, and the frames that raised an alarm, always stay. */
export interface Retention {
  /** Frames older than this. */
  days?: number;
  /** As many as it takes to bring all frames under this many gigabytes. */
  gb?: number;
}
