import { type Grid, intersectSpans, type Spans } from "@bedtwin/scene";
import type { Defect } from "../../result.ts";
import type { MaskedFrame } from "../masked-frame.ts";
import type { Soot } from "../soot.ts";
import { isIllusion } from "./illusions.ts";
import type { Lookalikes } from "./lookalikes.ts";
import type { MeasuredPart } from "./measure-parts.ts";
import { couldBeReflection } from "./reflections.ts";

/** What is known of a frame after exposure, beyond the model's scores. */
export interface Exposed {
  picture: MaskedFrame;
  metal: Spans;
  /** Found without the model. */
  soot: Soot;
}

/** Answers what a mask of metal cannot. */
export interface Witness {
  /** The metal without what only passes for it. */
  trueMetal(metal: Spans, planned: Spans): Spans;
  /** Whether the metal that a part lacks may only be dark, for now. */
  seesReflection(part: MeasuredPart, observed: Spans): boolean;
  refutes(deviation: Spans): boolean;
}

export function frameAsWitness(
  { picture, metal, soot }: Exposed,
  lookalikes: Lookalikes,
  grid: Grid,
): Witness {
  return {
    trueMetal: (some, planned) => lookalikes.leaveOut(some, planned, picture, soot.spans),
    seesReflection: (part, observed) => couldBeReflection(part, observed, picture, grid),
    refutes: (deviation) => isIllusion(deviation, metal, picture, grid),
  };
}

/** A stored result has no picture, so its defects say what was made of that. */
export function recordAsWitness(defects: readonly Defect[]): Witness {
  const deviations = defects.filter(({ kind }) => kind === "deviation");
  return {
    trueMetal: (metal) => metal,
    seesReflection: ({ metrics }) => !deviations.some(({ parts }) => parts.includes(metrics.id)),
    refutes: (deviation) => !deviations.some(({ spans }) => intersectSpans(spans, deviation).length > 0),
  };
}
