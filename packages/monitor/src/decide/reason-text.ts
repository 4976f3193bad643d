import type { Action } from "@bedtwin/scene";
import { areaText } from "../measure/finding.ts";
import type { IncidentKind } from "../result.ts";
import type { TrackedIncident } from "./incidents.ts";
import type { Evidence } from "./policy/rule.ts";

const SUGGESTIONS: Record<IncidentKind, string> = {
  "super-elevation": "Watch the part. If it goes on rising, exclude it before the blade hits it.",
  streak: "Check the blade for a nick, and replace it if the streak crosses a part that matters.",
  hopping: "Check the recoater, and look for a part that stands in its way.",
  "short-feed": "Check the dose and the powder supply.",
  debris: "Look at the lump, and remove it if it lies on a part.",
  spatter: "Check the gas flow and the filter.",
  anomaly: "Look at the bed. The monitor cannot tell what disturbed the powder.",
  deviation: "Check the part against its plan. If it is sound, check the camera's mount and calibration.",
  unjudged: "Check the camera and its connection.",
  "camera-moved": "Check the camera's mount and calibrate it again. If it has not moved, the scanner has.",
};

/** What was seen, and whatever in its history bears on the verdict, without a full stop. */
export function reasonOf({ findings, areasMm2 }: TrackedIncident, evidence: Evidence): string {
  const [{ kind, summary }] = findings;
  if (evidence.bladeHit) return `${summary}, and the blade has hit it`;
  if (evidence.stuck) return `${summary}, and recoating does not clear it`;
  if (evidence.usual)
    return `${summary}, and is only listed until it grows well beyond what this build began with`;
  if (evidence.growing) {
    const [from, to] = [areasMm2[0], areasMm2.at(-1)!].map((area) => areaText(area));
    const growth =
      findings.length > 1
        ? `its ${findings.length} pieces have grown from ${from} to ${to}`
        : `it has grown from ${from}`;
    return `${summary}, and ${growth} in ${areasMm2.length} layers`;
  }
  if (kind === "short-feed" && evidence.phase === "exposure")
    return `${summary}, and the layer is already melted`;
  return evidence.layers > 1 ? `${summary}, seen in ${evidence.layers} layers so far` : summary;
}

export function suggestionOf(
  { findings, incident }: TrackedIncident,
  action: Action,
  evidence: Evidence,
): string {
  const [{ kind, suggestion }] = findings;
  const parts = incident.parts.length > 0 ? `part ${incident.parts.join(" and ")}` : "the part";
  if (action === "recoat")
    return `Recoat the layer.${kind === "short-feed" ? " If it recurs, raise the dose." : ""}`;
  if (evidence.bladeHit) return `Exclude ${parts}, and check the blade.`;
  if (action === "pause" && kind === "super-elevation") return `Exclude ${parts} before the blade hits it.`;
  if (action === "pause" && kind === "deviation") return `Inspect ${parts}, or exclude it.`;
  return suggestion ?? SUGGESTIONS[kind];
}
