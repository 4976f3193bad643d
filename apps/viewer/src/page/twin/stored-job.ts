import type { Draft, DropOutcome } from "../../server/twin/api.ts";
import { StoredValue } from "../data/stored-value.ts";

/** All that the user has chosen on the page for a new build. */
export interface DraftJob {
  /** The built-in scenario that the draft still is, if it has not been changed. */
  base?: string;
  draft: Draft;
  /** Null is as fast as it goes. */
  layersPerSecond: number | null;
  /** The name of one that the server offers. */
  monitor?: string;
  /** The keys of the files that were dropped on it, newest first. */
  files: string[];
  waiting?: DropOutcome["waiting"];
}

export const EMPTY_PLATE: Draft = {
  name: "New build",
  seed: 1,
  machine: "eos-m290",
  layerUm: 40,
  dose: 2,
  parts: [],
  faults: [],
  actions: [],
};

export const storedJob = new StoredValue<DraftJob>(localStorage, "bedtwin-job", {
  draft: EMPTY_PLATE,
  layersPerSecond: 4,
  files: [],
});

export function changeJob(fields: Partial<DraftJob>): void {
  storedJob.set({ ...storedJob.get(), ...fields });
}

/** Puts another job on the plate. The speed stays, and so does the policy unless the job names its own. */
export function replaceJob(draft: Draft, base?: string): void {
  const policy = draft.policy ?? storedJob.get().draft.policy;
  changeJob({ base, draft: { ...draft, policy }, files: [], waiting: undefined });
}
