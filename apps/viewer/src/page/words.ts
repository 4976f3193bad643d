import type { Stroke } from "@bedtwin/monitor";
import type { Action, Phase, TruthKind } from "@bedtwin/scene";
import type { BuildState, LayerRange, Mark } from "../server/api.ts";

export const KINDS: Record<Mark["kind"] | TruthKind, string> = {
  "super-elevation": "Super-elevation",
  streak: "Streak",
  hopping: "Hopping",
  "short-feed": "Short feed",
  debris: "Debris",
  spatter: "Spatter",
  deviation: "Deviation",
  unjudged: "Cannot judge",
  "camera-moved": "Camera moved",
  warp: "Warp",
  collision: "Collision",
  "dead-lamp": "Dead lamp",
  "fogging-window": "Fogging window",
  "lost-focus": "Lost focus",
  "bumped-mount": "Bumped mount",
  "recoater-in-view": "Recoater in view",
  "frozen-frame": "Frozen frame",
};

/** Mildest first. */
export const ACTIONS: Record<Action, string> = {
  continue: "Continue",
  alarm: "Alarm",
  recoat: "Recoat",
  pause: "Pause",
};

export const PHASES: Record<Phase, string> = { recoat: "After recoat", exposure: "After exposure" };

export const ARROWS: Record<Stroke, string> = { "+x": "→", "-x": "←", "+y": "↑", "-y": "↓", x: "↔", y: "↕" };

export const STATES: Record<BuildState, string> = {
  building: "Building",
  paused: "Paused",
  completed: "Completed",
  stopped: "Stopped",
  crashed: "Crashed",
  disconnected: "Disconnected",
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
