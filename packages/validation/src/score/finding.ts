import type { Defect, FrameResult } from "@bedtwin/monitor";
import type { Action, Box, DefectKind, Moment } from "@bedtwin/scene";
import type { TruthEvent, TruthKind } from "@bedtwin/synth-data";

/** One defect in one frame, with the verdict on that frame. */
export interface Finding extends Moment, Omit<Defect, "spans" | "outline"> {
  action: Action;
}

/** As much of a finding as any monitor can give. */
export type ReportedFinding = Pick<Finding, "kind" | "layer" | "box" | "action">;

/** Boxes this near each other count as one place: calibration is never exact, and defects are found in cells. */
const MARGIN_MM = 2;

/** So much of a finding's box must lie on an event, or a box round the whole bed would catch everything. */
const LEAST_SHARE = 0.25;

/** A camera sees these causes only through their effects. */
export const EFFECTS: Partial<Record<TruthKind, DefectKind[]>> = {
  warp: ["super-elevation", "deviation"],
  collision: ["super-elevation", "deviation", "streak", "hopping", "debris"],
};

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

/** Whether a finding fits an event in kind, place and layer. */
export function catches(finding: Omit<ReportedFinding, "action">, event: TruthEvent): boolean {
  const isSameKind = finding.kind === event.kind || EFFECTS[event.kind]?.includes(finding.kind) === true;
  return isSameKind && liesOn(finding, event);
}

export function liesOn({ layer, box }: Pick<ReportedFinding, "layer" | "box">, event: TruthEvent): boolean {
  return layer >= event.firstLayer && layer <= event.lastLayer && shareOn(box, event.box) >= LEAST_SHARE;
}

/** The share of a box that lies within the margin of another. A box may be a line or a point. */
export function shareOn([min, max]: Box, [otherMin, otherMax]: Box): number {
  const [alongX, alongY] = [0, 1].map((axis) => {
    const sharedMm =
      Math.min(max[axis], otherMax[axis] + MARGIN_MM) - Math.max(min[axis], otherMin[axis] - MARGIN_MM);
    return sharedMm < 0 ? 0 : max[axis] > min[axis] ? sharedMm / (max[axis] - min[axis]) : 1;
  });
  return alongX * alongY;
}

/** Whether only excluding its part can mend an event. Metal that lacked powder or lay under a lump can heal. */
export function spoilsPart({ kind, cause }: TruthEvent): boolean {
  return kind === "super-elevation" || (kind === "deviation" && cause !== "short-feed" && cause !== "debris");
}
