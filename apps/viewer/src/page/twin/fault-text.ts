import type { FaultSpec } from "@bedtwin/synth-data";
import { titleOf } from "../words.ts";

const UNITS = { PerLayer: "a layer", Mm: "mm", Um: "µm", Deg: "°", Layers: "layers" };
const LABELS: Record<string, string> = {
  atMm: "Position (mm)",
  fromMm: "Starts after (mm)",
  umPerLayer: "Lift (µm a layer)",
  mmPerLayer: "Drift (mm a layer)",
  towardsDeg: "Direction (°)",
};

/** `widthMm` is "Width (mm)". */
export function labelOf(field: string): string {
  const [suffix, unit] = Object.entries(UNITS).find(([end]) => field.endsWith(end)) ?? [];
  return LABELS[field] ?? (suffix ? `${titleOf(field.slice(0, -suffix.length))} (${unit})` : titleOf(field));
}

/** Which part a fault is on, and when. */
export function whereAndWhen(fault: FaultSpec): string {
  const { part, layer, layers, fromLayer } = fault as Partial<Extract<FaultSpec, { kind: "warp" }>>;
  const [first, last] = layers ?? [layer, layer];
  const span = first === last ? `layer ${first}` : `layers ${first}–${last}`;
  const when = fromLayer ? `from layer ${fromLayer}` : first ? span : "at a random layer";
  return part ? `part ${part}, ${when}` : when;
}
