import type { TruthEvent } from "@bedtwin/synth-data";
import type { EventScore, Score } from "@bedtwin/validation";
import type { EventGrade, GradedEvent, Truth } from "./api.ts";
import type { BuildIndex, IndexedFinding } from "./build-index.ts";

/** What a run stores beside its build. */
export interface StoredSimulation {
  scenario: object;
  truth: TruthEvent[];
  score: Score;
  /** Its name or command. Builds from before there was a choice have none. */
  monitor?: string;
}

/** Compares a build's findings with what really happened, by the rules that score a run. */
export async function gradeTruth({ claims }: BuildIndex, { truth, score }: StoredSimulation): Promise<Truth> {
  const { Scorer } = await import("@bedtwin/validation");
  const lastLayer = score.layers.layers;
  const scorer = new Scorer(
    truth,
    claims.filter(({ layer }) => layer <= lastLayer),
  );
  const events = truth.map((event): GradedEvent => {
    const scored = scorer.event(event);
    return { ...event, caughtLayer: scored.caughtLayer, grade: gradeOf(scored) };
  });
  return {
    lastLayer,
    events: [...events, ...scorer.falseRuns().map(falseAlarmOf)],
    falseFindings: scorer.falseFindings.map(({ layer, phase, attempt, index }) => ({
      layer,
      phase,
      attempt,
      index,
    })),
  };
}

function falseAlarmOf(run: IndexedFinding[]): GradedEvent {
  const [{ kind, layer, box, parts }] = run;
  const [firstLayer, lastLayer] = [layer, run.at(-1)!.layer];
  return { kind, firstLayer, lastLayer, part: parts.at(0) ?? null, box, caughtLayer: null, grade: "false" };
}

function gradeOf({ ofCamera, visible, caughtLayer }: EventScore): EventGrade {
  if (ofCamera) return "camera";
  if (caughtLayer !== null) return "hit";
  return visible ? "miss" : "faint";
}
