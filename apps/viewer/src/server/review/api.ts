// What the server and the review page say to each other. Outlines are in pixels of the job's grid.
import type { BuildJob, Incident, IncidentKind } from "@bedtwin/monitor";
import type { DefectStatus, IncidentOpinions, LogEntry, Review, ReviewedPart } from "@bedtwin/monitor/review";
import type { DefectKind, Moment, Phase } from "@bedtwin/scene";
import type { BuildSummary, Polygon } from "../api.ts";

export type { ReviewRequest, SignedReviewRequest } from "./record.ts";

export interface ReviewIncident extends Incident, IncidentOpinions {
  /** The kept frame that shows it best. */
  moment: Moment;
}

export interface BuildReview extends Pick<BuildJob, "name" | "grid" | "layerUm"> {
  id: number;
  /** Unlike the id, no other store has it. */
  run: string;
  originalId: number | null;
  firstLayer: number;
  lastLayer: number;
  phases: Phase[];
  /** Those that a defect can be given. */
  kinds: readonly DefectKind[];
  /** The id of the newest review, or 0. */
  revision: number;
  incidents: ReviewIncident[];
  parts: ReviewedPart[];
  log: LogEntry[];
}

/** What is drawn over one frame. */
export interface FrameMarks {
  moment: Moment;
  defects: { kind: DefectKind; status: DefectStatus; incident?: number; outline: Polygon[] }[];
  /** With reviewers' corrections. */
  metal: Polygon[];
  /** The planned parts, and where to write the id of each. */
  parts: { id: number; outline: Polygon[]; label: [x: number, y: number] }[];
  zones: number[][];
  /** Whether the store has this very frame, or the build's scenario can draw it again. */
  picture: "kept" | "redrawable" | "none";
}

export interface ListedBuild extends BuildSummary {
  originalId: number | null;
  monitor: string;
  /** What it was judged under, in words. */
  settings: string[];
  incidents: number;
  unreviewed: number;
}

/** Where one kind of defect has occurred. */
export interface KindOccurrence {
  kind: IncidentKind;
  builds: number;
  incidents: number;
  /** For each cell of the bed, in rows from the back left, how many builds had it there. */
  cells: number[];
}

export interface MachineDefects extends Pick<BuildJob, "machine" | "recoatDirection"> {
  /** The ids of the builds that were counted. */
  builds: number[];
  columns: number;
  rows: number;
  kinds: KindOccurrence[];
  /** The zones to ignore that were marked in those builds. */
  zones: Review[];
}
