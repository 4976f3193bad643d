import { isCameraFault } from "@bedtwin/scene";
import type { TruthEvent } from "@bedtwin/synth-data";
import { catches, type Claim, shareOn } from "../../run/finding.ts";
import { scoreFindings } from "../../run/score.ts";
import { share, type Tally, total } from "../ratios.ts";
import type { Answer } from "./answer.ts";

/** What a build's frames come to. */
export type Tallies = Record<
  | "incidentPrecision"
  | "layerRecall"
  | "layerPrecision"
  | "layerAccuracy"
  | "cameraFaultsNoticed"
  | "metalIou"
  | "defectIou"
  | "verdictMs"
  | "verdictP95Ms",
  Tally
>;

/** In `cutLayers` the link failed, so the monitor is blamed neither for a frame that it could not judge nor for its time. */
export function talliesOf(answers: Answer[], truth: TruthEvent[], cutLayers: Set<number>): Tallies {
  const claims = answers.flatMap(({ findings }) => findings);
  const isTrue = (claim: Claim): boolean => truth.some((event) => catches(claim, event));
  const looks = answers.map(({ layer, judged }) => ({ layer, judged: judged || cutLayers.has(layer) }));
  const { layers, faulty, recall, wrong } = scoreFindings(truth, claims, looks).layers;
  const cameraFaults = truth.filter(({ kind }) => isCameraFault(kind));
  const times = answers
    .flatMap(({ layer, waitedMs }) => (cutLayers.has(layer) ? [] : waitedMs))
    .sort((a, b) => a - b);
  return {
    incidentPrecision: share(
      incidentsOf(claims),
      (incident) => 2 * incident.filter(isTrue).length >= incident.length,
    ),
    layerRecall: { count: Math.round((recall ?? 0) * faulty), of: faulty },
    layerPrecision: { count: layersIn(claims.filter(isTrue)), of: layersIn(claims) },
    layerAccuracy: { count: layers - wrong.length, of: layers },
    cameraFaultsNoticed: share(cameraFaults, (fault) => isNoticed(fault, answers)),
    metalIou: iouOf(answers, "metal"),
    defectIou: iouOf(answers, "defects"),
    verdictMs: total(times),
    verdictP95Ms: total(times.slice(0, Math.ceil(0.95 * times.length)).slice(-1)),
  };
}

export function layersIn(items: readonly { layer: number }[]): number {
  return new Set(items.map(({ layer }) => layer)).size;
}

/** A monitor that doubted most frames before the fault as well has noticed nothing. */
function isNoticed({ firstLayer, lastLayer }: TruthEvent, answers: Answer[]): boolean {
  const doubts = ({ judged, action, findings }: Answer): boolean =>
    !judged || (action !== "continue" && findings.length === 0);
  const before = answers.filter(({ layer }) => layer < firstLayer);
  const during = answers.filter(({ layer }) => firstLayer <= layer && layer <= lastLayer);
  return during.some(doubts) && 2 * before.filter(doubts).length <= before.length;
}

/** Findings of one kind and place, with no more than one layer between them. Not every monitor groups its own. */
function incidentsOf(claims: Claim[]): Claim[][] {
  const incidents: Claim[][] = [];
  let open: Claim[][] = [];
  for (const [at, claim] of claims.entries()) {
    if (claim.layer !== claims[at - 1]?.layer)
      open = open.filter((incident) => incident.at(-1)!.layer >= claim.layer - 2);
    const same = open.find(([{ kind, box }]) => kind === claim.kind && shareOn(claim.box, box) > 0);
    const incident = same ?? [];
    incident.push(claim);
    if (!same) for (const list of [open, incidents]) list.push(incident);
  }
  return incidents;
}

/** Pooled over the build's judged frames; nothing if the monitor gives no masks. */
function iouOf(answers: Answer[], mask: "metal" | "defects"): Tally {
  const overlaps = answers.filter(({ judged }) => judged).map((answer) => answer[mask]);
  const [shared, either] = (["shared", "either"] as const).map(
    (part) => total(overlaps.map((overlap) => overlap[part])).count,
  );
  return total(either > 0 && answers.some(({ hasMasks }) => hasMasks) ? [shared / either] : []);
}
