import { MAX_PART_ID, type Spans, valuesIn } from "@bedtwin/scene";
import type { BuildJob } from "../result.ts";

/** A job's parts together with those in a reference, for sources that have no list of them. */
export function partsSeen(known: BuildJob["parts"], reference: Spans = new Uint16Array()): BuildJob["parts"] {
  const names = new Map(known.map(({ id, name }) => [id, name]));
  const ids = new Set(names.keys());
  for (const value of valuesIn(reference)) ids.add(value & MAX_PART_ID);
  return [...ids].sort((a, b) => a - b).map((id) => ({ id, name: names.get(id) ?? `Part ${id}` }));
}
