import type { JudgedFile, StoredBuild } from "../../store/records.ts";
import type { Store } from "../../store/store.ts";
import type { Ledger } from "./ledger.ts";
import type { NamedJob } from "../../sources/folder/naming.ts";

/** The build into which a job's next frame goes. */
export interface Run {
  /** Its `job.build`. A folder names no runs, so they are counted, which lets a restarted monitor find its own. */
  name: string;
  /** Undefined until it has begun. */
  stored?: StoredBuild;
  /** The earliest of its files that could be judged. */
  first?: JudgedFile;
  /** The name of the run after it. */
  next: string;
}

export function latestRun(store: Store, folder: string, { key }: NamedJob, ledger: Ledger): Run {
  const nameOf = (count: number): string => `${folder}#${key}#${count}`;
  let count = 1;
  while (store.buildOfRun(nameOf(count + 1))) count++;
  const stored = store.buildOfRun(nameOf(count));
  const files = [...ledger.judged.values()].filter(({ buildId }) => buildId === stored?.id);
  // One that has results and no files has given them up, to be judged afresh.
  if (stored?.lastLayer && files.length === 0) return { name: nameOf(count + 1), next: nameOf(count + 2) };
  return { name: nameOf(count), stored, first: files.find(({ judged }) => judged), next: nameOf(count + 1) };
}
