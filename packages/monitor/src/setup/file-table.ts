import type { Phase } from "@bedtwin/scene";
import type { OpenRecording } from "../sources/recording.ts";
import type { MissingSetting } from "../sources/settings.ts";

/** What one file is taken to show. */
export interface FileRow {
  file: string;
  job: string;
  layer: number;
  /** Null until someone has said. */
  phase: Phase | null;
  lamp: number;
  attempt: number;
}

export interface FileTable {
  /** By job, and then in the order of the build. */
  files: FileRow[];
  /** The questions that must be answered before any frame is judged. */
  missing: MissingSetting[];
  /** On the files that are left out. */
  notes: string[];
}

export function fileTableOf({ jobs, notes }: OpenRecording): FileTable {
  const files = jobs.flatMap(({ name: job, frames, missing }) => {
    const hasPhase = !missing.some(({ setting }) => ["phase", "numbering", "pattern"].includes(setting));
    return frames.map(({ name, layer, phase, lamp, attempt }) => ({
      file: name,
      job,
      layer,
      phase: hasPhase ? phase : null,
      lamp,
      attempt,
    }));
  });
  const missing = jobs.flatMap((job) => job.missing);
  return {
    files,
    missing: missing.filter(
      ({ setting }, at) => missing.findIndex((each) => each.setting === setting) === at,
    ),
    notes,
  };
}

/** Up to `count` items, evenly spread, with the first and the last among them. */
export function spreadOver<T>(items: readonly T[], count: number): T[] {
  if (items.length <= count) return [...items];
  return Array.from({ length: count }, (_, at) => items[Math.round((at * (items.length - 1)) / (count - 1))]);
}
