import type { DrillOrder, Sign } from "@bedtwin/drills";
import { kindName, number } from "../words.ts";

export function signName(sign: Sign): string {
  return sign === "nothing" ? "Nothing wrong" : kindName(sign);
}

const DONE: Record<DrillOrder["action"], string> = {
  pause: "Paused",
  recoat: "Recoated",
  "raise-dose": "Raised the dose",
  "replace-blade": "Replaced the blade",
  "exclude-part": "Excluded part",
  abort: "Aborted",
};

export function done(order: DrillOrder): string {
  return `${DONE[order.action]}${order.action === "exclude-part" ? ` ${order.part}` : ""}`;
}

/** A pause changes nothing in the build. */
export function isOrder({ action }: DrillOrder): boolean {
  return action !== "pause";
}

export function signed(value: number, digits: 0 | 1 = 0): string {
  const size = number(Math.abs(value), digits);
  return Number(size) === 0 ? size : `${value > 0 ? "+" : "−"}${size}`;
}

export function layers(count: number): string {
  return `${count} ${count === 1 ? "layer" : "layers"}`;
}
