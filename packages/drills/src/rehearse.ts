import { FieldError, InputError } from "@bedtwin/scene";
import { Simulation } from "@bedtwin/synth-data";
import type { TraineeAction, WatchDebrief } from "./api.ts";
import { marked } from "./attempt.ts";
import type { Drill } from "./drill-file.ts";
import { DrillPlate } from "./drill-plate.ts";
import { specimenOf } from "./quiz.ts";
import { Screen } from "./screen.ts";
import { findBestCourse, firstSignOf } from "./watch/best-course.ts";
import { deductionsOf, wording } from "./watch/marking.ts";
import { Shift } from "./watch/shift.ts";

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
  const stage = await DrillPlate.set(drill);
  const screen = new Screen(stage.plan);
  for (const [index, { faults }] of drill.cases.entries()) {
    for (const [at, { afterLayers }] of faults.entries()) {
      if (afterLayers <= stage.spareLayers) continue;
      const problem = `may fall after the last layer that is watched; give at most ${stage.spareLayers}, or more layers`;
      throw new FieldError(["cases", index, "faults", at, "afterLayers"], problem);
    }
    try {
      void new Simulation(stage.cast(faults, 1), stage.plan);
    } catch (error) {
      throw error instanceof InputError ? new FieldError(["cases", index], error.message) : error;
    }
    if (drill.questions) specimenOf(drill, index, stage, screen, 1);
  }
  await Shift.begin(stage, drill.scenario, () => {});
}

/** Plays every case of a watch from each seed, which shows a trainer whether it teaches what it is meant to. */
export async function* rehearse(drill: Drill, seeds: readonly number[]): AsyncGenerator<Rehearsal> {
  if (drill.questions) return;
  const stage = await DrillPlate.set(drill);
  for (const [index, { faults }] of drill.cases.entries()) {
    for (const seed of seeds) {
      const scenario = stage.cast(faults, seed);
      const { alone, best } = await findBestCourse(stage, scenario);
      const scoreOf = async (deeds: TraineeAction[]): Promise<number> => {
        const shift = await Shift.begin(stage, scenario, () => {});
        await shift.repeat(deeds);
        return marked(deductionsOf(shift.finish(), best)).score;
      };
      const firstSign = firstSignOf(alone);
      const idle = marked(deductionsOf(alone, best)).score;
      // A recoat is for its own layer or for none.
      const late = best.deeds.map((deed) => ({
        ...deed,
        layer: deed.layer + (deed.action === "recoat" ? 0 : 1),
      }));
      yield {
        case: index + 1,
        seed,
        firstSign,
        best: [...new Set(best.deeds.map(wording))].join(", "),
        goodParts: { alone: alone.cost.goodParts, best: best.cost.goodParts },
        scores: {
          idle,
          late: late.length > 0 ? await scoreOf(late) : idle,
          abort: await scoreOf([{ action: "abort", layer: firstSign?.layer ?? stage.layers[0] }]),
        },
      };
    }
  }
}
