import { MAX_PART_ID, type Spans } from "@bedtwin/scene";
import type { Job } from "../result.ts";

/** A job's parts together with those in a reference, for sources that have no list of them. */
export function partsSeen(known: Job["parts"], reference: Spans = new Uint16Array()): Job["parts"] {
  const names = new Map(known.map(({ id, name }) => [id, name]));
  const ids = new Set(names.keys());
  for (let at = 3; at < reference.length; at += 4) ids.add(reference[at] & MAX_PART_ID);
  return [...ids].sort((a, b) => a - b).map((id) => ({ id, name: names.get(id) ?? `Part ${id}` }));
}
