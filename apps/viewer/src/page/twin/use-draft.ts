import { useEffect, useState } from "react";
import type { Draft, Preview } from "../../server/twin/api.ts";
import { post } from "../data/request.ts";
import { useTask } from "../data/use-task.ts";
import { useLatest } from "../data/use-latest.ts";

export type DraftPart = Extract<Draft["parts"][number], { rotateDeg: number }>;

export interface DraftJob {
  /** The built-in scenario that the draft still is, if it has not been changed. */
  base?: string;
  draft: Draft;
}

const EMPTY_PLATE: Draft = {
  name: "New build",
  seed: 1,
  machine: "eos-m290",
  layerUm: 40,
  dose: 1.5,
  parts: [],
  faults: [],
  actions: [],
};

/** A visit to another page of the viewer does not lose the job. */
let remembered: DraftJob = { draft: EMPTY_PLATE };

interface Editor extends DraftJob {
  busy: boolean;
  error?: string;
  change(fields: Partial<Draft>): void;
  /** A built-in scenario, or else an empty plate. */
  choose(name?: string): void;
  /** Part files join the plate. A scenario file among them replaces it, and takes its parts from the rest. */
  drop(files: File[], maxMb: number): void;
}

export function useDraft(): Editor {
  const [job, setJob] = useState(remembered);
  const { run, ...task } = useTask();
  useEffect(() => void (remembered = job), [job]);

  const drop = async (files: File[], maxMb: number): Promise<void> => {
    const large = files.find(({ size }) => size > maxMb * 1e6);
    if (large) throw new Error(`${large.name} has more than the ${maxMb} MB that a file may have.`);
    const keys: string[] = [];
    for (const body of files) {
      const path = `twin/files?name=${encodeURIComponent(body.name)}`;
      keys.push((await post<{ key: string }>(path, body)).key);
    }
    const source = keys.find((key) => /\.(ya?ml|json)$/i.test(key));
    if (source) return setJob({ draft: await post("twin/open", { source, companions: keys }) });
    // The job may have changed while the files were on their way.
    const { draft } = remembered;
    const name = draft.name === EMPTY_PLATE.name ? files[0].name.replace(/(?<=.)\.[^.]*$/, "") : draft.name;
    const parts = [...draft.parts, ...keys.map((file) => ({ file }))];
    setJob({ draft: await post("twin/open", { source: { ...draft, name, parts } }) });
  };
  const choose = async (base?: string): Promise<void> =>
    setJob({ base, draft: base ? await post("twin/open", { source: base }) : EMPTY_PLATE });

  return {
    ...job,
    ...task,
    change: (fields) => setJob({ draft: { ...job.draft, ...fields } }),
    choose: (name) => run(() => choose(name)),
    drop: (files, maxMb) => files.length > 0 && run(() => drop(files, maxMb)),
  };
}

interface Planned {
  key: string;
  preview?: Preview;
  problem?: string;
}

/** The last plate that could be planned, and what is wrong with the present one. */
export function usePreview(draft: Draft): Omit<Planned, "key"> & { isStale: boolean } {
  const key = JSON.stringify(draft);
  const planned = useLatest(key, plan);
  const [last, setLast] = useState<Preview>();
  if (planned && !planned.problem && planned.preview !== last) setLast(planned.preview);
  return { preview: last, problem: planned?.problem, isStale: planned?.key !== key };
}

async function plan(key: string): Promise<Planned> {
  const draft: Draft = JSON.parse(key);
  if (draft.parts.length === 0) return { key };
  return post<Preview>("twin/preview", draft).then(
    (preview) => ({ key, preview }),
    (error) => ({ key, problem: error.message }),
  );
}
