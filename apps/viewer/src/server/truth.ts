import type { TruthEvent } from "@bedtwin/synth-data";
import type { EventScore, Score } from "@bedtwin/validation";
import type { EventGrade, GradedEvent, Truth } from "./api.ts";
import type { BuildIndex, IndexedFinding } from "./build-index.ts";

/** What a run stores beside its build. */
export interface Simulated {
  scenario: object;
  truth: TruthEvent[];
  score: Score;
}

/** Holds a build's findings against what really happened, by the rules that score a run. */
export async function gradeTruth({ claims }: BuildIndex, { truth, score }: Simulated): Promise<Truth> {
  const { catches, scoreFindings } = await import("@bedtwin/validation");
  const lastLayer = score.layers.layers;
  const findings = claims.filter(({ layer }) => layer <= lastLayer);
  const { events: scores } = scoreFindings(truth, findings, []);
  const events = truth.map((event, at): GradedEvent => {
    return { ...event, caughtLayer: scores[at].caughtLayer, grade: gradeOf(scores[at]) };
  });
  const wrong = findings.filter((finding) => !truth.some((event) => catches(finding, event)));
  return {
    lastLayer,
    events: [...events, ...runsOf(wrong)],
    falseFindings: wrong.map(({ layer, phase, attempt, index }) => ({ layer, phase, attempt, index })),
  };
}

function runsOf(findings: IndexedFinding[]): GradedEvent[] {
  const runs: GradedEvent[] = [];
  for (const {
    kind,
    layer,
    box,
    parts: [part = null],
  } of findings) {
    const run = runs.findLast((each) => each.kind === kind);
    if (run && layer <= run.lastLayer + 1) run.lastLayer = Math.max(run.lastLayer, layer);
    else
      runs.push({ kind, firstLayer: layer, lastLayer: layer, part, box, caughtLayer: null, grade: "false" });
  }
  return runs;
}

function gradeOf({ ofCamera, visible, caughtLayer }: EventScore): EventGrade {
  if (ofCamera) return "camera";
  if (caughtLayer !== null) return "hit";
  return visible ? "miss" : "faint";
}
