import type { Phase } from "@bedtwin/scene";
import type { IncidentKind } from "../result.ts";
import type { OperatorAction } from "../store/records.ts";

export const PHASE_NAMES: Record<Phase, string> = { recoat: "after recoat", exposure: "after exposure" };

export const DECISIONS = {
  confirm: "confirmed",
  dismiss: "dismissed",
  relabel: "relabelled",
  accept: "accepted",
  reject: "rejected",
};

const OPERATOR_ACTIONS: Record<OperatorAction["action"], string> = {
  pause: "Paused the build",
  resume: "Resumed the build",
  recoat: "Recoated the layer",
  "exclude-part": "Excluded part",
  "set-dose": "Set the dose to",
  "set-exposure": "Set the camera's exposure to",
  "replace-blade": "Replaced the blade",
  abort: "Aborted the build",
};

/** From a root to the last separator, through names of up to three words. */
const ABSOLUTE_FOLDER = /(?<=^|[\s"'(])(?:[A-Z]:|\\)?[/\\](?:[^/\\"\s:]+(?: [^/\\"\s:]+){0,2}[/\\])+/g;

export function operatorText({ action, part, dose, exposure }: OperatorAction): string {
  return `${OPERATOR_ACTIONS[action]} ${part ?? dose ?? exposure ?? ""}`.trim();
}

export function kindName(kind: IncidentKind): string {
  return kind === "unjudged"
    ? "Cannot judge"
    : capital(kind === "super-elevation" ? kind : kind.replace("-", " "));
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function range(first: number | string, last: number | string): string {
  return first === last ? `${first}` : `${first}–${last}`;
}

export function layerRange({ firstLayer, lastLayer }: { firstLayer: number; lastLayer: number }): string {
  return `${firstLayer === lastLayer ? "layer" : "layers"} ${range(firstLayer, lastLayer)}`;
}

/** An ISO 8601 time, to the second. One without a Z is by the machine's own clock. */
export function time(iso: string): string {
  return `${iso.slice(0, 10)} ${iso.slice(11, 19)}${iso.endsWith("Z") ? " UTC" : ""}`;
}

/** The last name in a path of any system. */
export function fileName(path: string): string {
  return path.split(/[/\\]/).findLast(Boolean) ?? path;
}

/** A report leaves the company, so the files that a sentence names lose their folders. */
export function withoutFolders(text: string, knownFolder?: string): string {
  const relative = knownFolder
    ? text.replaceAll(`${knownFolder}/`, "").replaceAll(`${knownFolder}\\`, "")
    : text;
  return relative.replaceAll(ABSOLUTE_FOLDER, "");
}
