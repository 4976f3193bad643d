import type { RecoatDirection } from "@bedtwin/monitor";
import type { Action, Phase } from "@bedtwin/scene";
import type { TruthKind } from "@bedtwin/synth-data";
import type { BuildState, LayerRange, TimelineMark } from "../server/api.ts";

export type Kind = TimelineMark["kind"] | TruthKind;

const KIND_NAMES: Partial<Record<Kind, string>> = {
  "super-elevation": "Super-elevation",
  unjudged: "Cannot judge",
};

export function kindName(kind: Kind): string {
  return KIND_NAMES[kind] ?? titleOf(kind);
}

/** `short-feed` is "Short feed". */
export function titleOf(name: string): string {
  return name[0].toUpperCase() + name.slice(1).replaceAll("-", " ");
}

/** Mildest first. */
export const ACTIONS: Record<Action, string> = {
  continue: "Continue",
  alarm: "Alarm",
  recoat: "Recoat",
  pause: "Pause",
};

export const PHASES: Record<Phase, string> = { recoat: "After recoat", exposure: "After exposure" };

export const ARROWS: Record<RecoatDirection, string> = {
  "+x": "→",
  "-x": "←",
  "+y": "↑",
  "-y": "↓",
  x: "↔",
  y: "↕",
};

export const STATES: Record<BuildState, string> = {
  building: "Building",
  paused: "Paused",
  completed: "Completed",
  stopped: "Stopped",
  crashed: "Crashed",
  disconnected: "Disconnected",
  interrupted: "Interrupted",
  recorded: "Recorded",
};

const formats = [0, 1, 2].map(
  (digits) => new Intl.NumberFormat("en", { minimumFractionDigits: digits, maximumFractionDigits: digits }),
);

export function number(value: number, digits: 0 | 1 | 2 = 0): string {
  return formats[digits].format(value).replace("-", "−");
}

export function layersText({ firstLayer, lastLayer }: LayerRange): string {
  return firstLayer === lastLayer
    ? `layer ${number(firstLayer)}`
    : `layers ${number(firstLayer)}–${number(lastLayer)}`;
}

export const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function entriesOf<K extends string, V>(record: Partial<Record<K, V>>): [K, V][] {
  return Object.entries(record) as [K, V][];
}
