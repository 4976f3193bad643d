import type { Grounds, StoredResult, StoredJudgingSetup } from "@bedtwin/monitor";
import type { Moment } from "@bedtwin/scene";
import { HTTPException } from "hono/http-exception";
import type { BuildIndex } from "../build-index.ts";

/** One finding, with all that the store knows of how it came about. */
export interface FindingContext {
  index: BuildIndex;
  result: StoredResult;
  /** Its place among the result's grounds. */
  at: number;
  grounds: Grounds;
  /** The one that was in use then. */
  setup: StoredJudgingSetup;
}

export function findingContextOf(index: BuildIndex, moment: Moment, at: number): FindingContext {
  const { store, id } = index;
  const result = store.result(id, moment);
  const grounds = result?.grounds?.[at];
  const setup =
    result && store.setups(id).findLast(({ beganAt }, order) => order === 0 || beganAt <= result.recordedAt);
  if (result && grounds && setup) return { index, result, at, grounds, setup };
  throw new HTTPException(404, { message: "The store has no grounds for this finding." });
}
