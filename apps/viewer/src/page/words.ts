import type { Action, Phase } from "@bedtwin/scene";
import type { BuildState, Mark } from "../server/api.ts";

export const KINDS: Record<Mark["kind"], string> = {
  "super-elevation": "Super-elevation",
  streak: "Streak",
  hopping: "Hopping",
  "short-feed": "Short feed",
  debris: "Debris",
  spatter: "Spatter",
  deviation: "Deviation",
  unjudged: "Cannot judge",
};

/** Mildest first. */
export const ACTIONS: Record<Action, string> = {
  continue: "Continue",
  alarm: "Alarm",
  recoat: "Recoat",
  pause: "Pause",
};

export const PHASES: Record<Phase, string> = { recoat: "After recoat", exposure: "After exposure" };

export const STATES: Record<BuildState, string> = {
  building: "Building",
  paused: "Paused",
  completed: "Completed",
  stopped: "Stopped",
  crashed: "Crashed",
  disconnected: "Disconnected",
};

const formats = [0, 1, 2].map(
  (digits) => new Intl.NumberFormat("en", { minimumFractionDigits: digits, maximumFractionDigits: digits }),
);

export function number(value: number, digits: 0 | 1 | 2 = 0): string {
  return formats[digits].format(value).replace("-", "−");
}

export function entriesOf<K extends string, V>(record: Partial<Record<K, V>>): [K, V][] {
  return Object.entries(record) as [K, V][];
}
