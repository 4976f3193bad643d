import { useState } from "react";
import type { Draft, Drop, DropOutcome, Preview } from "../../server/twin/api.ts";
import { NoAnswerError, post } from "../data/request.ts";
import { useStoredValue } from "../data/stored-value.ts";
import { useLatest } from "../data/use-latest.ts";
import { useTask } from "../data/use-task.ts";
import { fileTitle } from "./field-labels.ts";
import { changeJob, type DraftJob, EMPTY_PLATE, replaceJob, storedJob } from "./stored-job.ts";

export type DraftPart = Extract<Draft["parts"][number], { rotateDeg: number }>;

const MAX_FILES = 1000;

interface DraftEditor extends DraftJob {
  busy: boolean;
  error?: string;
  /** Counts the drops that have been taken. One may mend a draft without changing it, by bringing back a file. */
  drops: number;
  change(fields: Partial<Draft>): void;
  /** A built-in scenario, or else an empty plate. */
  choose(name?: string): void;
  /** Part files join the plate. A scenario replaces it. */
  drop(files: File[], maxMb: number): void;
}

export function useDraft(): DraftEditor {
  const job = useStoredValue(storedJob);
  const [drops, setDrops] = useState(0);
  const { run, busy, error, clearError } = useTask();
  return {
    ...job,
    busy,
    error,
    drops,
    change(fields) {
      clearError();
      changeJob({ base: "policy" in fields ? job.base : undefined, draft: { ...job.draft, ...fields } });
    },
    choose: (name) =>
      run(async () => replaceJob(name ? await post("twin/open", { source: name }) : EMPTY_PLATE, name)),
    drop: (files, maxMb) =>
      files.length > 0 && run(() => takeFiles(files, maxMb).then(() => setDrops((count) => count + 1))),
  };
}

async function takeFiles(files: File[], maxMb: number): Promise<void> {
  const large = files.find(({ size }) => size > maxMb * 1e6);
  if (large) throw new Error(`${large.name} has more than the ${maxMb} MB that a file may have.`);
  if (files.length > MAX_FILES) throw new Error(`Drop at most ${MAX_FILES} files at a time.`);
  const used = storedJob.get().draft.parts.flatMap((part) => ("file" in part ? part.file : []));
  const lost = await post<string[]>("twin/lost", used);
  const dropped: string[] = [];
  for (const file of files)
    dropped.push((await post<{ key: string }>(`twin/files?name=${encodeURIComponent(file.name)}`, file)).key);

  const { draft, files: earlier, waiting } = storedJob.get();
  changeJob({ files: [...new Set([...dropped, ...earlier])].slice(0, MAX_FILES) });
  const drop: Drop = { dropped, earlier, lost, parts: draft.parts, waiting: waiting?.source };
  const { replacement, parts, ...outcome } = await post<DropOutcome>("twin/drop", drop);
  if (replacement) return replaceJob(replacement);
  if (!parts) return changeJob(outcome);
  // The job's settings may have changed while the files were being read.
  const now = storedJob.get().draft;
  const isUnnamed = now.name === EMPTY_PLATE.name && now.parts.length === 0;
  changeJob({
    base: undefined,
    draft: { ...now, parts, name: isUnnamed ? fileTitle(dropped[0]) : now.name },
  });
}

interface Planned {
  key: string;
  preview?: Preview;
  problem?: string;
}

/** The last plate that could be planned, and what is wrong with the present one. */
export function usePreview(draft: Draft, drops: number): Omit<Planned, "key"> & { isStale: boolean } {
  const plate = { ...draft, name: undefined, policy: undefined };
  const key = JSON.stringify([plate, drops]);
  const planned = useLatest(key, plan);
  const [last, setLast] = useState<Preview>();
  if (planned && !planned.problem && planned.preview !== last) setLast(planned.preview);
  const isStale = planned?.key !== key;
  return { preview: last, problem: isStale ? undefined : planned.problem, isStale };
}

async function plan(key: string): Promise<Planned> {
  const [draft]: [Draft] = JSON.parse(key);
  if (draft.parts.length === 0) return { key };
  try {
    return { key, preview: await post<Preview>("twin/preview", draft) };
  } catch (error) {
    if (error instanceof NoAnswerError) throw error;
    return { key, problem: (error as Error).message };
  }
}
