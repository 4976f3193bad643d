import type { Defect, FrameResult } from "@bedtwin/monitor";
import type { Action, Moment } from "@bedtwin/scene";

/** One defect in one frame, with the verdict on that frame. */
export interface Finding extends Moment, Omit<Defect, "spans" | "outline"> {
  action: Action;
}

export function findingsOf({ layer, phase, attempt, action, defects }: FrameResult): Finding[] {
  return defects.map(({ kind, box, sizeMm, areaMm2, confidence, parts }) => ({
    kind,
    layer,
    phase,
    attempt,
    action,
    box,
    sizeMm,
    areaMm2,
    confidence,
    parts,
  }));
}
