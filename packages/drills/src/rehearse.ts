import { FieldError, InputError } from "@bedtwin/scene";
import { Simulation } from "@bedtwin/synth-data";
import type { TraineeAction, WatchDebrief } from "./api.ts";
import { scoreOfDeductions } from "./attempt.ts";
import type { Drill } from "./drill-file.ts";
import { DrillPlate } from "./drill-plate.ts";
import { exampleOf } from "./quiz.ts";
import { OperatorScreen } from "./operator-screen.ts";
import { findBestActions, firstSignOf } from "./watch/best-actions.ts";
import { deductionsOf, orderText } from "./watch/deductions.ts";
import { WatchedBuild } from "./watch/watched-build.ts";

/** How one case of a watch plays out from one seed. */
export interface Rehearsal extends Pick<WatchDebrief, "firstSign"> {
  /** Counts from 1. */
  case: number;
  seed: number;
  /** The best action, in words; empty if it is to do nothing. */
  best: string;
  goodParts: { alone: number; best: number };
  /** What three trainees would score: one who never acts, one who acts a layer late, and one who aborts. */
  scores: { idle: number; late: number; abort: number };
}

/** Refuses a drill that could not be played, before any trainee meets it. */
export async function checkDrill(drill: Drill): Promise<void> {
  const plate = await DrillPlate.create(drill);
  const screen = new OperatorScreen(plate.plan);
  for (const [index, { faults }] of drill.cases.entries()) {
    for (const [at, { afterLayers }] of faults.entries()) {
      if (afterLayers <= plate.spareLayers) continue;
      const problem = `may fall after the last layer that is watched; give at most ${plate.spareLayers}, or more layers`;
      throw new FieldError(["cases", index, "faults", at, "afterLayers"], problem);
    }
    try {
      void new Simulation(plate.scenarioFor(faults, 1), plate.plan);
    } catch (error) {
      throw error instanceof InputError ? new FieldError(["cases", index], error.message) : error;
    }
    if (drill.questions) exampleOf(drill, index, plate, screen, 1);
  }
  await WatchedBuild.begin(plate, drill.scenario, () => {});
}

/** Plays every case of a watch from each seed, which shows a trainer whether it teaches what it is meant to. */
export async function* rehearse(drill: Drill, seeds: readonly number[]): AsyncGenerator<Rehearsal> {
  if (drill.questions) return;
  const plate = await DrillPlate.create(drill);
  for (const [index, { faults }] of drill.cases.entries()) {
    for (const seed of seeds) {
      const scenario = plate.scenarioFor(faults, seed);
      const { alone, best } = await findBestActions(plate, scenario);
      const scoreOf = async (actions: TraineeAction[]): Promise<number> => {
        const build = await WatchedBuild.begin(plate, scenario, () => {});
        await build.repeat(actions);
        return scoreOfDeductions(deductionsOf(build.finish(), best)).score;
      };
      const firstSign = firstSignOf(alone);
      const idle = scoreOfDeductions(deductionsOf(alone, best)).score;
      // A recoat helps only in the layer that needed it.
      const late = best.actions.map((given) => ({
        ...given,
        layer: given.layer + (given.action === "recoat" ? 0 : 1),
      }));
      yield {
        case: index + 1,
        seed,
        firstSign,
        best: [...new Set(best.actions.map(orderText))].join(", "),
        goodParts: { alone: alone.cost.goodParts, best: best.cost.goodParts },
        scores: {
          idle,
          late: late.length > 0 ? await scoreOf(late) : idle,
          abort: await scoreOf([{ action: "abort", layer: firstSign?.layer ?? plate.layers[0] }]),
        },
      };
    }
  }
}
