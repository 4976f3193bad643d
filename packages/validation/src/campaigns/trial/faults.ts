import { type DefectKind, isDefectKind } from "@bedtwin/scene";
import type { Simulation, TruthEvent } from "@bedtwin/synth-data";
import type { Scorer } from "../../score/score.ts";

/** A defect that really occurred, and what the monitor made of it. */
export interface FaultResult extends Pick<
  TruthEvent,
  "firstLayer" | "lastLayer" | "firstVisibleLayer" | "box"
> {
  kind: DefectKind;
  /** When it began: the width of a streak or of a band of ripples, or else the diameter of a disc of its area. */
  sizeMm: number;
  /** The same when it was largest. */
  peakMm: number;
  caughtLayer: number | null;
  /** The operator was told of it, or had just been told of its like. */
  alarmed: boolean;
}

/** A fault is reported in time if it is within this many layers. */
export const TIMELY_LAYERS = 2;

/** The simulator draws no smaller lump. */
const LEAST_LUMP_PX = 1.5;

/** A fault that shows only in the build's last layers is left out, caught or not: its time was not yet up. */
export function faultResult(
  event: TruthEvent,
  scorer: Scorer,
  simulation: Simulation,
): FaultResult | undefined {
  const { kind, firstLayer, lastLayer, firstVisibleLayer, box } = event;
  const layers = simulation.layersBuilt;
  const isCutShort = lastLayer >= layers && (firstVisibleLayer ?? firstLayer) + TIMELY_LAYERS > layers;
  if (!isDefectKind(kind) || isCutShort) return undefined;
  const knownMm = kind === "streak" || kind === "hopping" ? event.sizeMm : lumpMm(event, simulation);
  const sizeOf = (areaMm2: number): number => knownMm ?? 2 * Math.sqrt(areaMm2 / Math.PI);
  return {
    kind,
    firstLayer,
    lastLayer,
    firstVisibleLayer,
    box,
    sizeMm: sizeOf(event.firstAreaMm2),
    peakMm: sizeOf(event.areaMm2),
    caughtLayer: scorer.event(event).caughtLayer,
    alarmed: scorer.isAlarmed(event),
  };
}

/** Layers from the first in which a fault was visible to the first that caught it; Infinity if none did. */
export function delayOf({ caughtLayer, firstVisibleLayer }: FaultResult): number {
  return Math.max(0, (caughtLayer ?? Infinity) - firstVisibleLayer!);
}

export function visibleFaults({ faults }: { faults: FaultResult[] }): FaultResult[] {
  return faults.filter(({ firstVisibleLayer }) => firstVisibleLayer !== null);
}

/**
 * The diameter that the scenario gave a lump, if only one can be meant. How many pixels a small lump covers is a
 * matter of where it falls, which is part of its chance of being found and not of its size.
 */
function lumpMm({ kind, cause, firstLayer }: TruthEvent, { scenario, plan }: Simulation): number | undefined {
  const lumps = scenario.faults.filter((spec) => spec.kind === "debris");
  const [lump, ...others] = lumps.filter(({ layer = firstLayer }) => layer === firstLayer);
  if (kind !== "debris" || cause !== "scripted" || others.length > 0 || !lump?.sizeMm) return undefined;
  return Math.max(lump.sizeMm, LEAST_LUMP_PX * plan.grid.mmPerPx);
}
