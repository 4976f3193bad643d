import type { Action } from "@bedtwin/scene";
import type { LayerRange, TimelineMark } from "../../server/api.ts";
import { ACTIONS, entriesOf } from "../words.ts";

/** Neighbouring layers with one kind of finding and one verdict. */
export interface FindingRange extends LayerRange {
  action: Action;
}

export type TimelineRows = Partial<Record<TimelineMark["kind"], FindingRange[]>>;

export function addMarks(lanes: TimelineRows, marks: TimelineMark[]): TimelineRows {
  if (marks.length === 0) return lanes;
  const grown = { ...lanes };
  for (const kind of new Set(marks.map((mark) => mark.kind))) grown[kind] = [...(lanes[kind] ?? [])];
  for (const { layer, kind, action } of marks) {
    const lane = grown[kind]!;
    const last = lane.at(-1);
    // A layer has several frames, and takes the gravest of their verdicts.
    if (last?.lastLayer === layer && severity(action) <= severity(last.action)) continue;
    if (last?.lastLayer === layer) {
      lane.pop();
      if (last.firstLayer < layer) lane.push({ ...last, lastLayer: layer - 1 });
    }
    const before = lane.at(-1);
    if (before?.action === action && before.lastLayer === layer - 1)
      lane[lane.length - 1] = { ...before, lastLayer: layer };
    else lane.push({ firstLayer: layer, lastLayer: layer, action });
  }
  return grown;
}

/** The newest finding that the monitor acted on, if it was last seen within `layers` layers below this one. */
export function recentFinding(
  lanes: TimelineRows,
  layer: number,
  layers: number,
): (FindingRange & { kind: TimelineMark["kind"] }) | undefined {
  return entriesOf(lanes)
    .flatMap(([kind, stretches]) => stretches.slice(-1).map((stretch) => ({ ...stretch, kind })))
    .filter(({ lastLayer, action }) => action !== "continue" && lastLayer >= layer - layers)
    .toSorted((a, b) => a.lastLayer - b.lastLayer || severity(a.action) - severity(b.action))
    .at(-1);
}

export function severity(action: Action): number {
  return Object.keys(ACTIONS).indexOf(action);
}
