import { randomUUID } from "node:crypto";
import { BedtwinError, InputError } from "@bedtwin/scene";
import { resolveBuild } from "../store/find-builds.ts";
import type { Store } from "../store/store.ts";
import { type JudgeChoice, loadJudge } from "./load-judge.ts";
import { Recorder, type RecorderHooks } from "./recorder.ts";

export interface ReanalysisOptions extends JudgeChoice, RecorderHooks {
  signal?: AbortSignal;
}

export interface Reanalysis {
  /** The new build, which holds the new results. */
  buildId: number;
  originalId: number;
  /** How many of the original's results there are, and how many of those were left out for want of their frames. */
  frames: number;
  framesNotKept: number;
  /** The frames whose verdict is now another. An unjudged frame's is `unjudged`. */
  changes: { layer: number; phase: string; attempt: number; before: string; after: string; reason: string }[];
  notes: string[];
}

/** Judges a stored build's frames again, into a new build. The model, policy and annotation are its own unless others are chosen. */
export async function reanalyse(
  store: Store,
  typed: string,
  options: ReanalysisOptions = {},
): Promise<Reanalysis> {
  const chosen = resolveBuild(store, typed);
  const { id, job, outcome, printer } = store.build(chosen.originalId ?? chosen.id)!;
  const again =
    "scenario" in store.extra(id)
      ? ' "bedtwin run" with the same scenario and --seed draws them all again.'
      : "";
  if (store.pictures.usage(id).moments === 0)
    throw new InputError("no-frames", `Build ${id} has no frames in the store to judge again.${again}`);

  const {
    model = chosen.model?.name,
    policy = chosen.policy ?? undefined,
    annotation = chosen.model?.annotation,
    signal,
  } = options;
  const recorder = new Recorder({
    ...options,
    store,
    judge: await loadJudge({ ...options, model, policy, annotation }),
    job: { ...job, build: randomUUID() },
    source: `build ${id}`,
    showsChamber: store.setups(id).at(-1)?.showsChamber,
    originalId: id,
  });
  const { buildId } = recorder;
  const done: Reanalysis = { buildId, originalId: id, frames: 0, framesNotKept: 0, changes: [], notes: [] };
  let hasPreviews = false;
  try {
    store.setPrinterStatus(buildId, printer);
    for (const { result: first, reference, fault, late, takenAt } of store.wholeResults(id)) {
      if (signal?.aborted)
        throw new BedtwinError("interrupted", `Interrupted. Build ${buildId} has the results so far.`);
      const { layer, phase, attempt } = first;
      const pictures = store.pictures.at(id, first);
      done.frames++;
      if (pictures.length === 0 && fault === undefined) {
        done.framesNotKept++;
        continue;
      }
      hasPreviews ||= pictures.some(({ rectified }) => rectified);
      const second = await recorder.record({
        layer,
        phase,
        attempt,
        pictures,
        reference,
        fault,
        takenAt,
        isOutOfOrder: late,
      });
      const [before, after] = [first, second].map(({ judged, action }) => (judged ? action : "unjudged"));
      if (before !== after)
        done.changes.push({ layer, phase, attempt, before, after, reason: second.reason });
    }
  } catch (error) {
    await recorder.end().catch(() => {});
    throw error;
  }
  await recorder.end(outcome);

  if (done.framesNotKept > 0) {
    done.notes.push(
      `Build ${id} kept only ${done.frames - done.framesNotKept} of its ${done.frames} frames, too few for a like-for-like ` +
        `answer: the rest have no new result, and rules that count layers see fewer.${again}`,
    );
  }
  if (hasPreviews)
    done.notes.push(`Build ${id} kept JPEG copies of its frames, so faint findings may differ.`);
  return done;
}
