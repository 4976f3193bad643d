import { alloyOf, countPixels, type Plan, planBuild, type PlannedPart, type Scenario } from "@bedtwin/scene";
import { dosedPowderMm3, leastDose, powderKg } from "../bed/feeder.ts";
import { phaseSeconds } from "../machine-time.ts";
import { type DistortedPart, distortPart, type VoxelChoice } from "./distorted-part.ts";
import { assessRisk, type RiskAssessment } from "./risk.ts";
import { type Remedy, suggestRemedy } from "./remedies.ts";

/** Every prediction comes with this. */
const PREDICTION_BASIS =
  "Distortion is checked against one published part, NIST's AM-Bench bridge. Risk is calibrated on design rules, not on measured builds.";

export interface PartPrediction extends RiskAssessment {
  id: number;
  name: string;
  /** The farthest that any point moves when it is cut from the plate and its supports, rigid motion aside. */
  distortionMm: number;
  /** Of that solve. */
  voxelMm: number;
  /** Null if the risk is low, or none of the changes that were tried lowers it. */
  suggestion: Remedy | null;
}

export interface Prediction {
  material: string;
  parts: PartPrediction[];
  /** The least `dose` that feeds every layer, and the scenario's own. */
  leastDose: number;
  dose: number;
  hours: number;
  /** All that is dosed, overflow included. */
  powderKg: number;
  notes: string[];
}

export interface PredictOptions extends VoxelChoice {
  /** Hears which part is being solved, and the share of that work that is done. */
  onProgress?(part: PlannedPart, share: number): void;
  /** Is given each part's shape after the cut, before the next is solved. */
  onDistorted?(distorted: DistortedPart): void | Promise<void>;
}

/** What a plate will do, without its faults and before any frame is drawn. Copies of a part are solved once. */
export async function predict(
  scenario: Scenario<unknown>,
  options: PredictOptions = {},
): Promise<Prediction> {
  const plan = await planBuild(scenario);
  const notes = [...plan.notes];
  const parts: PartPrediction[] = [];
  for (const part of plan.parts) {
    const { id, name } = part;
    options.onProgress?.(part, 0);
    const distorted = distortPart(plan, part, options, (share) => options.onProgress?.(part, share));
    await options.onDistorted?.(distorted);
    notes.push(...distorted.notes.map((note) => `Part ${id} (${name}): ${note}`));
    const assessment = assessRisk(plan, part);
    const suggestion = await suggestRemedy(scenario, plan, part, assessment);
    parts.push({
      id,
      name,
      ...assessment,
      distortionMm: distorted.greatestMm,
      voxelMm: distorted.distortion.voxelMm,
      suggestion,
    });
  }
  return {
    material: alloyOf(plan.material).name,
    parts,
    leastDose: leastDose(plan),
    dose: scenario.dose,
    hours: hoursOf(plan),
    powderKg: powderKg(plan, dosedPowderMm3(plan, scenario.dose)),
    notes: [...notes, PREDICTION_BASIS],
  };
}

function hoursOf(plan: Plan): number {
  let seconds = 0;
  for (let layer = 1; layer <= plan.layerCount; layer++) {
    const areaMm2 = countPixels(plan.reference(layer)) * plan.grid.mmPerPx ** 2;
    seconds += phaseSeconds("recoat", areaMm2) + phaseSeconds("exposure", areaMm2);
  }
  return seconds / 3600;
}
