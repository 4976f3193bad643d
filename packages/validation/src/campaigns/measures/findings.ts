import { type ReportedFinding, shareOn } from "../../run/finding.ts";
import { share } from "../ratios.ts";
import { layersIn } from "../trial/frames.ts";
import type { Measures } from "./measure.ts";

export const FINDING_MEASURES = {
  incidentPrecision: {
    title: "Incidents that were real",
    type: "share",
    of: "incidents",
    tallyFrames: ({ claims, trueClaims }) =>
      share(
        incidentsOf(claims),
        (incident) => 2 * incident.filter((claim) => trueClaims.has(claim)).length >= incident.length,
      ),
  },
  layerRecall: {
    title: "Faulty layers found",
    type: "layer-share",
    of: "layers",
    tallyFrames: ({ layers: { recall, faulty } }) => ({
      count: Math.round((recall ?? 0) * faulty),
      of: faulty,
    }),
  },
  layerPrecision: {
    title: "Flagged layers that were faulty",
    type: "layer-share",
    of: "layers",
    tallyFrames: ({ claims, trueClaims }) => ({ count: layersIn([...trueClaims]), of: layersIn(claims) }),
  },
  layerAccuracy: {
    title: "Layers judged rightly",
    type: "layer-share",
    of: "layers",
    tallyFrames: ({ layers: { layers, wrong } }) => ({ count: layers - wrong.length, of: layers }),
  },
} satisfies Measures;

/** Findings of one kind and place, with no more than one layer between them. Not every monitor groups its own. */
function incidentsOf(claims: ReportedFinding[]): ReportedFinding[][] {
  const incidents: ReportedFinding[][] = [];
  let open: ReportedFinding[][] = [];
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
