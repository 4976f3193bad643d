import { InputError, type Machine } from "@bedtwin/scene";
import type { View } from "../../camera/frame-labels.ts";
import type { FaultLayers } from "../../faults/fault.ts";
import type { Simulation } from "../../simulation.ts";
import type { RecipeSettings } from "../recipe-schema.ts";

/** A build's seed is its dataset's seed, raised clear of the seeds of training and campaigns, and then its number. */
const LEAST_PREFIX = 10_000;
export const MAX_DATASET_BUILDS = 1_000_000;
export const MAX_DATASET_SEED = 2 ** 32 - 1;

/** One build of a dataset, from which sequences of layers are photographed. */
export interface DatasetBuild {
  view: View;
  clutter: boolean;
  /** The first layers of the sequences that it can give, those that are most wanted first. They do not overlap. */
  starts(): number[];
  /** The simulation that builds a layer, with the number of layers below its own first. Ask in rising order. */
  simulationOf(layer: number): { simulation: Simulation; skipped: number } | undefined;
}

/** Builds count from 0. */
export function seedOfBuild(datasetSeed: number, build: number): number {
  return (LEAST_PREFIX + datasetSeed) * MAX_DATASET_BUILDS + build;
}

export function buildOfSeed(seed: number): number {
  return seed % MAX_DATASET_BUILDS;
}

/** A label says that a defect shows in its frame, so a sample has one frame, under all the lamps at once. */
export function withAllLamps(machine: Machine): Machine {
  const { look } = machine;
  return { ...machine, look: { ...look, light: { ...look.light, framePerLamp: false } } };
}

/** The layers that may be sampled of a build of so many, which must hold a sequence. */
export function layersToSample(
  name: string,
  layerCount: number,
  { layers, sequence }: RecipeSettings,
): FaultLayers {
  const [first, last] = [layers?.[0] ?? 1, Math.min(layers?.[1] ?? Infinity, layerCount)];
  if (last - first + 1 >= sequence) return [first, last];
  const wanted = `${sequence === 1 ? "a layer" : `${sequence} layers`}${layers ? ` from ${layers.join(" to ")}` : ""}`;
  throw new InputError(
    "too-few-layers",
    `${name} builds ${layerCount} layers, and cannot give ${wanted}; change the recipe's sequence or layers`,
  );
}
