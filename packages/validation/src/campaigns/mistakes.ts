import { kindName, layerRange } from "@bedtwin/monitor/reporting";
import { type Box, type DefectKind, type Moment, plural } from "@bedtwin/scene";
import { type Assessment, firstOfEach, type MisjudgedRun, MISJUDGEMENTS } from "./assess-build.ts";
import { AHEAD_LAYERS } from "./measures/collisions.ts";
import { delayOf, type FaultResult, TIMELY_LAYERS, visibleFaults } from "./trial/faults.ts";
import { figure } from "./number-text.ts";

/** The gravest first. */
const TYPES = ["false-pause", "unwarned", "missed", "late", "false-alarm", "false-finding"] as const;

/** Something that a monitor got wrong, and the frame that shows it best. */
export interface Mistake extends Moment {
  type: (typeof TYPES)[number];
  /** Of the fault, or of what the monitor claimed; null if it named nothing. */
  kind: DefectKind | null;
  box: Box | null;
  /** Of a fault that was missed or found late. */
  sizeMm: number | null;
  text: string;
}

/** Of the false ones, only the gravest of each kind. */
export function mistakesOf(build: Assessment): Mistake[] {
  const unwarned = build.collisions
    .filter(({ warningLayers }) => (warningLayers ?? 0) < AHEAD_LAYERS)
    .map(({ layer, box, warningLayers }): Mistake => {
      const warning = warningLayers ? `only ${plural(warningLayers, "layer")} of` : "no";
      const moment = { layer: Math.max(1, layer - AHEAD_LAYERS), phase: "recoat", attempt: 1 } as const;
      const text = `A collision due in layer ${layer} had ${warning} warning.`;
      return { type: "unwarned", kind: "super-elevation", ...moment, box, sizeMm: null, text };
    });
  const overdue = visibleFaults(build).filter((fault) => delayOf(fault) > TIMELY_LAYERS);
  const gravest = firstOfEach(
    MISJUDGEMENTS.flatMap((type) => build.misjudged.filter((run) => run.type === type)),
    ({ finding }) => finding?.kind,
  );
  return [...gravest.map(mistakeOfRun), ...unwarned, ...overdue.map(mistakeOfFault)];
}

/** The worst of each type and kind come first, then the second worst of each, so that one weakness hides no other. */
export function worstFirst<T extends Mistake>(mistakes: readonly T[]): T[] {
  const seen = new Map<string, number>();
  return mistakes
    .toSorted((a, b) => TYPES.indexOf(a.type) - TYPES.indexOf(b.type) || (b.sizeMm ?? 0) - (a.sizeMm ?? 0))
    .map((mistake) => {
      const key = `${mistake.type} ${mistake.kind}`;
      seen.set(key, (seen.get(key) ?? 0) + 1);
      return { mistake, rank: seen.get(key)! };
    })
    .sort((a, b) => a.rank - b.rank)
    .map(({ mistake }) => mistake);
}

export function mistakeOfRun({ type, layer, phase, attempt, finding, reason }: MisjudgedRun): Mistake {
  const { kind = null, box = null, actual = "none" } = finding ?? {};
  const what = kind ? `${kind} where there was ${actual}` : "nothing";
  const words = reason ? `: “${reason}”` : ".";
  const text = {
    "false-pause": `Paused for ${what}${words}`,
    "false-alarm": `Alarmed for ${what}${words}`,
    "false-finding": `Listed ${what}.`,
  }[type];
  return { type, layer, phase, attempt, kind, box, sizeMm: null, text };
}

export function mistakeOfFault(fault: FaultResult): Mistake {
  const { kind, box, peakMm, sizeMm, firstVisibleLayer, lastLayer, caughtLayer } = fault;
  const firstLayer = firstVisibleLayer!;
  const isMissed = caughtLayer === null;
  const what = `${kindName(kind)} of ${figure(peakMm)} mm`;
  // A fault that grows is plainest at its end.
  const lastUnseen = peakMm > 1.5 * sizeMm ? lastLayer : firstLayer;
  return {
    type: isMissed ? "missed" : "late",
    kind,
    layer: isMissed ? lastUnseen : caughtLayer - 1,
    phase: kind === "spatter" || kind === "deviation" ? "exposure" : "recoat",
    attempt: 1,
    box,
    sizeMm: peakMm,
    text: isMissed
      ? `${what}, visible in ${layerRange({ firstLayer, lastLayer })}, was never found.`
      : `${what}, visible from layer ${firstLayer}, was found only in layer ${caughtLayer}.`,
  };
}
