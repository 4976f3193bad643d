import { InputError, type Plan, planBuild, type Scenario } from "@bedtwin/scene";
import type { FaultSpec } from "../../faults/kinds.ts";
import { Random } from "../../random.ts";
import { Simulation } from "../../simulation.ts";
import { buildUpTo } from "../../stepping.ts";
import type { TruthEvent } from "../../truth.ts";
import type { Recipe } from "../recipe.ts";
import { type DatasetBuild, buildOfSeed, layersToSample, withAllLamps } from "./build.ts";

/** Planning reads and repairs meshes, and no seed changes it. */
const plans = new WeakMap<Scenario<FaultSpec>, Promise<Plan>>();

/** One of the recipe's scenarios, built from its first layer under a new seed. */
export async function scenarioBuild(recipe: Recipe, seed: number): Promise<DatasetBuild> {
  const given = recipe.scenarios[buildOfSeed(seed) % recipe.scenarios.length];
  const scenario = { ...given, seed, machine: withAllLamps(given.machine) };
  if (!plans.has(given)) plans.set(given, planBuild(scenario));
  const plan = await plans.get(given)!;
  const simulation = new Simulation(scenario, plan);
  return {
    view: new Random(seed, "dataset-view").pick(recipe.settings.views),
    clutter: false,
    starts: () => balancedStarts(new Simulation(scenario, plan), recipe),
    simulationOf: () => ({ simulation, skipped: 0 }),
  };
}

/** Steps through the build unseen to learn where its faults are. Each kind then takes its turn, as does health. */
function balancedStarts(survey: Simulation, { settings, scenarios }: Recipe): number[] {
  const { name, seed } = survey.scenario;
  const { sequence, layers } = settings;
  buildUpTo(survey, layers?.[1] ?? Infinity);
  const [first, last] = layersToSample(name, survey.layersBuilt, settings);
  const events = survey.truth().filter(hasOwnTurn);
  const all = Array.from({ length: (last - first + 1) / sequence }, (_, at) => first + at * sequence);

  const byKind = new Map<string, number[]>();
  const healthy: number[] = [];
  for (const start of new Random(seed, "dataset-layers").shuffled(all)) {
    const during = events.filter(
      ({ firstLayer, lastLayer }) => firstLayer < start + sequence && start <= lastLayer,
    );
    const kinds = new Set(during.map(({ kind }) => kind));
    // A frozen frame would only repeat another sample.
    if (kinds.has("frozen-frame")) continue;
    if (kinds.size === 0) healthy.push(start);
    for (const kind of kinds) (byKind.get(kind) ?? byKind.set(kind, []).get(kind)!).push(start);
  }
  const rarestFirst = [...[...byKind.values()].sort((a, b) => a.length - b.length), healthy];
  // A build may give only a layer or two, so each begins with the next kind.
  const lead = Math.floor(buildOfSeed(seed) / scenarios.length) % rarestFirst.length;
  const queues = [...rarestFirst.slice(lead), ...rarestFirst.slice(0, lead)];
  const starts = [...new Set(all.flatMap((_, turn) => queues.flatMap((queue) => queue[turn] ?? [])))];
  if (starts.length > 0) return starts;
  throw new InputError(
    "no-samples",
    `${name} has only frozen frames to give; end its frozen-frame fault earlier`,
  );
}

/** A camera sees the two causes only through their effects, and metal that a defect kept from melting comes with that. */
function hasOwnTurn({ kind, cause }: TruthEvent): boolean {
  if (kind === "deviation") return cause !== "short-feed" && cause !== "debris";
  return kind !== "warp" && kind !== "collision";
}
