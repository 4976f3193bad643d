import { MAX_PART_ID, type Spans } from "@bedtwin/scene";
import type { Job } from "../result.ts";

/** A job's parts together with those in a reference, for sources that have no list of them. */
export function partsSeen(known: Job["parts"], reference: Spans = new Uint16Array()): Job["parts"] {
  const ids = new Set(known.map(({ id }) => id));
  for (let at = 3; at < reference.length; at += 4) ids.add(reference[at] & MAX_PART_ID);
  return [...ids].sort((a, b) => a - b).map((id) => ({ id, name: `Part ${id}` }));
}
