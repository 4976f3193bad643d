import { IncidentGrouper } from "../../score/incidents.ts";
import { distinctLayers } from "../../score/score.ts";
import { share } from "../ratios.ts";
import type { Measures } from "./measure.ts";

export const FINDING_MEASURES = {
  incidentPrecision: {
    title: "Incidents that were real",
    type: "share",
    of: "incidents",
    tallyFrames({ scorer: { findings, trueFindings } }) {
      const grouper = new IncidentGrouper();
      for (const finding of findings) grouper.add(finding);
      return share(
        grouper.incidents,
        (incident) => 2 * incident.filter((finding) => trueFindings.has(finding)).length >= incident.length,
      );
    },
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
    tallyFrames: ({ scorer }) => ({
      count: distinctLayers([...scorer.trueFindings]).size,
      of: distinctLayers(scorer.findings).size,
    }),
  },
  layerAccuracy: {
    title: "Layers judged rightly",
    type: "layer-share",
    of: "layers",
    tallyFrames: ({ layers: { layers, wrong } }) => ({ count: layers - wrong.length, of: layers }),
  },
} satisfies Measures;
