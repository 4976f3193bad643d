import type { Moment } from "@bedtwin/scene";
import { type History, readHistory } from "../report/history.ts";
import { judgePart, type PartVerdict } from "../report/part-verdict.ts";
import { type ReviewState, reviewStateOf } from "../report/review-state.ts";
import type { StoredBuild } from "../store/records.ts";
import type { Store } from "../store/store.ts";

/** An incident may last for thousands of frames, of which a simulated build keeps few. */
const MOST_TRIES = 40;

/** What the monitor said of a build. It takes every result to make. */
export interface JudgedBuild {
  history: History;
  verdicts: PartVerdict[];
  /** The kept frame that shows each incident best, by its id. */
  moments: Map<number, Moment>;
}

export interface ReviewedBuild extends JudgedBuild {
  store: Store;
  build: StoredBuild;
  state: ReviewState;
}

export function judgedBuild(store: Store, build: StoredBuild): JudgedBuild {
  const history = readHistory(store, build);
  const isKept = (moment: Moment): boolean => store.pictures.count(build.id, moment) > 0;
  const moments = history.incidents.map(({ id, firstLayer, moments: all }): [number, Moment] => [
    id,
    [...all.slice(0, MOST_TRIES), ...all.slice(-2)].find(isKept) ??
      all[0] ?? { layer: firstLayer, phase: history.phases[0], attempt: 1 },
  ]);
  const verdicts = history.parts.map((part) => judgePart(part, history));
  return { history, verdicts, moments: new Map(moments) };
}

/** A build with its reviews as they stand now. */
export function reviewedBuild(
  store: Store,
  build: StoredBuild,
  judged = judgedBuild(store, build),
): ReviewedBuild {
  const state = reviewStateOf(judged.history, judged.verdicts, store.reviews.all(build.id));
  return { ...judged, store, build: judged.history.build, state };
}
