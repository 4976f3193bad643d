import type { StoredBuild } from "@bedtwin/monitor";
import type { BuildState } from "./api.ts";

export function buildStateOf({ outcome, live, printer, source }: StoredBuild): BuildState {
  if (outcome) return outcome;
  if (!live) return source.startsWith("opc.tcp://") ? "interrupted" : "recorded";
  if (printer.state === "disconnected") return "disconnected";
  return printer.state === "paused" ? "paused" : "building";
}

/** Orders go only to a live build: after its monitor has gone, another build may be using the printer's address. */
export function isControllable(build: StoredBuild): boolean {
  return ["building", "paused"].includes(buildStateOf(build)) && build.source.startsWith("opc.tcp://");
}
