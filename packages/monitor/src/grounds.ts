import type { Action, SurfaceDefect } from "@bedtwin/scene";
import type { Evidence, Rule } from "./decide/policy/rule.ts";

/** A measured value, and the limit that it passed. A share has the unit `%`, and runs from 0 to 1. */
export interface LimitReading {
  name: string;
  value: number;
  limit: number;
  unit?: "%" | "mm" | "mm²";
}

/** Which check raised a finding, and on what measurements. */
export interface FindingBasis {
  /** The model's scores, the plan, or the checks of the camera. Only stored builds have `small-lump` and `soot`. */
  source: "model" | "small-lump" | "soot" | "reference" | "camera";
  /** The kind that the model scored. */
  scoredAs?: SurfaceDefect;
  readings: LimitReading[];
}

/** The policy's decision, in one frame, on the incident that a finding belongs to. */
export interface PolicyDecision {
  evidence: Evidence;
  /** The strongest that the evidence met; null if it met none. */
  rule: Rule | null;
  action: Action;
  /** Why the action is milder than the rule's: a recoat would not help, or the operator knows already. */
  easedBy?: "futile" | "accepted" | "reported";
}

/** Why a finding was raised, as it was recorded at the time. */
export interface Grounds extends FindingBasis, PolicyDecision {
  summary: string;
}
