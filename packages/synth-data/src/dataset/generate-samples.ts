import { setImmediate } from "node:timers/promises";
import { InputError, type Phase } from "@bedtwin/scene";
import { PixelArrayPool } from "../bed/pixel-array-pool.ts";
import { buildUpTo } from "../stepping.ts";
import { allocateSamples, type SampleAllocation, type DatasetSize } from "./allocate-samples.ts";
import { type DatasetBuild, seedOfBuild } from "./builds/build.ts";
import { randomBuild } from "./builds/random-build.ts";
import { scenarioBuild } from "./builds/scenario-build.ts";
import type { Recipe } from "./recipe.ts";
import type { Split } from "./recipe-schema.ts";
import type { Sample, SampleFacts } from "./sample.ts";
import { takeSample } from "./take-sample.ts";

/** A sample in its place in a dataset. */
export interface DatasetSample extends Sample {
  split: Split;
  /** The first layer of its run of consecutive layers. */
  sequenceStart: number;
}

type Moment = Pick<SampleFacts, "layer" | "phase">;

/** The very samples that `bedtwin dataset` writes, in its order: split by split, build by build, layer by layer. */
export function datasetSamples(
  recipe: Recipe,
  options: DatasetSize & { split?: Split },
): AsyncGenerator<DatasetSample, void> {
  const allotment = allocateSamples(recipe, options);
  const wanted = allotment.buildShares.flatMap(({ split }, buildShare) =>
    split === (options.split ?? split) ? buildShare : [],
  );
  return samplesOfShares(recipe, allotment, wanted);
}

export async function* samplesOfShares(
  recipe: Recipe,
  allotment: SampleAllocation,
  buildShares: number[],
  planes = new PixelArrayPool(),
): AsyncGenerator<DatasetSample, void> {
  for (const buildShare of buildShares) yield* samplesOfShare(recipe, allotment, buildShare, planes);
}

async function* samplesOfShare(
  recipe: Recipe,
  { seed: datasetSeed, buildShares }: SampleAllocation,
  buildShare: number,
  planes: PixelArrayPool,
): AsyncGenerator<DatasetSample, void> {
  const { split, samples } = buildShares[buildShare];
  const { sequence, phases } = recipe.settings;
  // A layer that gives one sample gives its exposure, which shows the parts as well as the powder.
  const byWorth = phases.toSorted();
  for (let number = buildShare, left = samples; left > 0; number += buildShares.length) {
    const seed = seedOfBuild(datasetSeed, number);
    const build = await buildOf(recipe, seed, planes);
    const moments = build
      .starts()
      .slice(0, Math.ceil(left / (sequence * phases.length)))
      .flatMap((start) =>
        Array.from({ length: sequence }, (_, at) =>
          byWorth.map((phase) => ({ start, layer: start + at, phase })),
        ).flat(),
      )
      .slice(0, left)
      .sort((a, b) => a.layer - b.layer || +(a.phase === "exposure") - +(b.phase === "exposure"));
    for (const moment of moments) {
      const sample = await sampleAt(build, seed, moment);
      if (!sample) continue;
      left--;
      yield { ...sample, split, sequenceStart: moment.start };
      // Making a sample waits for nothing, so signals and messages would otherwise go unheard.
      await setImmediate();
    }
  }
}

/** Makes one sample again, from its dataset's recipe and what the sample says of itself. */
export async function remakeSample(recipe: Recipe, which: Moment & { seed: number }): Promise<Sample> {
  const { seed, layer, phase } = which;
  const sample = await sampleAt(await buildOf(recipe, seed, new PixelArrayPool()), seed, which);
  if (sample) return sample;
  throw new InputError(
    "no-such-sample",
    `This recipe gives no ${phase} of layer ${layer} for the seed ${seed}`,
  );
}

function buildOf(recipe: Recipe, seed: number, planes: PixelArrayPool): Promise<DatasetBuild> {
  return recipe.scenarios.length > 0 ? scenarioBuild(recipe, seed) : randomBuild(recipe, seed, planes);
}

/** Nothing if the build never comes to that moment. Moments must be asked for in the order of time. */
async function sampleAt(
  build: DatasetBuild,
  seed: number,
  { layer, phase }: Moment,
): Promise<Sample | undefined> {
  const found = build.simulationOf(layer);
  if (!found) return undefined;
  const { simulation } = found;
  const { surface } = simulation;
  const own = layer - found.skipped;
  const isAt = (wanted: Phase): boolean => surface.layer === own && surface.phase === wanted;
  if (surface.layer < own) {
    buildUpTo(simulation, own - 1);
    if (!simulation.outcome) simulation.recoat();
  }
  if (!isAt(phase) && !simulation.outcome) simulation.expose();
  return isAt(phase) ? takeSample(simulation, build, seed, layer) : undefined;
}
