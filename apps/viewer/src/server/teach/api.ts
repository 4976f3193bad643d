import type { Phase } from "@bedtwin/scene";

/** What to learn from. Files are named by the keys of their uploads, so a page can name no other file. */
export type TeachingSource =
  | { kind: "reviews" }
  | { kind: "healthy-build"; build: number }
  | {
      kind: "files";
      frames: string[];
      labels: string[];
      /** As `theirs=ours, …`. */
      classes?: string;
      phase?: Phase;
      bedMm?: number;
      recoatAxis?: "x" | "y";
      corners?: number[];
    };

export interface TeachingRequest {
  source: TeachingSource;
  steps?: number;
  /** Whether to end with the quick campaign. */
  campaign: boolean;
}

export interface TeachingProgress {
  stage: "reading" | "learning" | "scoring" | "campaign";
  /** Absent where a stage has no steps. */
  done?: number;
  total?: number;
}

/** What is kept beside a taught model. */
export interface TeachingRecord {
  /** ISO 8601, in UTC. */
  at: string;
  source: string;
  /** The name of the model that it started from, which is the tables' old one. */
  from: string;
  notes: string[];
  tables: { title: string; rows: [title: string, old: string, taught: string][] }[];
}

export interface TeachingState {
  /** The teaching that is under way. */
  running: (TeachingProgress & { notes: string[] }) | null;
  /** Why the last one ended without a model. */
  failure: string | null;
  /** Newest first. One that was stopped in its campaign, or copied in, may have no record. */
  models: { name: string; record: TeachingRecord | null }[];
  /** Null for the shipped model. */
  inUse: string | null;
  /** The viewer was started with this model, which its own builds use whatever is chosen here. */
  givenModel: string | null;
}

export interface TeachingSources {
  reviewedFrames: number;
  /** The newest that have frames in the store. */
  builds: { id: number; name: string }[];
}
