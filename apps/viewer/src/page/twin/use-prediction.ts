import type { Prediction } from "@bedtwin/synth-data";
import type { Draft } from "../../server/twin/api.ts";
import { NoAnswerError, post } from "../data/request.ts";
import { useLatest } from "../data/use-latest.ts";

export interface DraftPrediction {
  /** Of the last plate that was solved. */
  prediction?: Prediction;
  problem?: string;
  isStale: boolean;
}

/** Follows the plate whenever it can be planned. Moving or turning a part solves nothing again. */
export function usePrediction(
  { machine, material, layerUm, dose, parts }: Draft,
  isPlanned: boolean,
): DraftPrediction {
  const key = JSON.stringify({ machine, material, layerUm, dose, parts });
  const solved = useLatest(isPlanned && parts.length > 0 ? key : null, solve);
  const isStale = solved?.key !== key;
  return { prediction: solved?.prediction, problem: isStale ? undefined : solved.problem, isStale };
}

async function solve(key: string): Promise<{ key: string; prediction?: Prediction; problem?: string }> {
  try {
    return { key, prediction: await post<Prediction>("twin/prediction", JSON.parse(key)) };
  } catch (error) {
    if (error instanceof NoAnswerError) throw error;
    return { key, problem: (error as Error).message };
  }
}
