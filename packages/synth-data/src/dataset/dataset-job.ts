import { createRequire } from "node:module";
import type { Job } from "@bedtwin/runtime";
import { gridOf, InputError, type Machine, planBuild } from "@bedtwin/scene";
import manifest from "../../../../package.json" with { type: "json" };
import { allocateSamples, type DatasetSize } from "./allocate-samples.ts";
import { digestInputs } from "./digest-inputs.ts";
import { DEFAULT_FORMAT, FORMAT_NAMES, type FormatName, FORMATS, loadFormats } from "./formats/formats.ts";
import { type DatasetCounts, mergeTasks } from "./merge-tasks.ts";
import { loadRecipe, type Recipe } from "./recipe.ts";
import { bytesPerSample, type DatasetSpec, type TaskResult, tasksOf } from "./write-task.ts";

export interface DatasetOptions extends DatasetSize {
  /** A recipe's file, or an object shaped like one. */
  recipe?: string | object;
  /** In place of the recipe's own. */
  scenarios?: string[];
  /** Likewise: `random`, built-in machines or profiles. */
  machines?: string[];
  /** `masks` by default. */
  formats?: string[];
}

/** What each worker is told. */
export interface DatasetSetup extends DatasetSpec {
  meanPixels: number;
}

export interface DatasetJob extends Job<DatasetSetup, TaskResult, DatasetCounts> {
  estimatedBytes: number;
  /** What the user should know before it starts, one sentence each. */
  notes: string[];
}

/** Checks all that a dataset needs and writes nothing. `runJob` then makes it. */
export async function datasetJob(options: DatasetOptions): Promise<DatasetJob> {
  const { count, scenarios } = options;
  const formats = formatsNamed(options.formats ?? [DEFAULT_FORMAT]);
  const loaded = await loadFormats(formats);
  const [rectifiedFor, bothPhasesFor] = (["rectified", "bothPhases"] as const).map((need) =>
    loaded.map(({ needs }) => needs?.[need]).find(Boolean),
  );
  const recipe = await loadRecipe(options.recipe, { scenarios, machines: options.machines, rectifiedFor });
  if (bothPhasesFor && recipe.settings.phases.length < 2)
    throw new InputError("bad-format", `${bothPhasesFor}; leave phases out of the recipe`);
  const allotment = allocateSamples(recipe, options);
  const plans = await Promise.all(recipe.scenarios.map(planBuild));
  const machines = plans.length > 0 ? plans.map(({ machine }) => machine) : recipe.machines;
  const tasks = tasksOf(allotment);
  const order = { recipe, allotment, formats, tasks, meanPixels: meanPixels(machines, recipe.settings) };

  const { scenarios: _scenarios, machines: _machines, parts: _parts, ...settings } = recipe.settings;
  return {
    kind: "dataset",
    identity: { count, seed: allotment.seed, formats, recipe: settings, inputs: await digestInputs(recipe) },
    worker: createRequire(import.meta.url).resolve("#dataset-worker"),
    setup: order,
    tasks: tasks.map(({ samples }) => samples),
    unit: "samples",
    merge: (results, out) => mergeTasks(order, results, out, manifest.version),
    estimatedBytes: Math.round(count * bytesPerSample(loaded, order.meanPixels)),
    notes: [...recipe.notes, ...plans.flatMap(({ notes }) => notes), ...emptySplitsNote(recipe, allotment)],
  };
}

/** In one order, however they were typed. */
function formatsNamed(typed: string[]): FormatName[] {
  const names = typed.map((name) => name.trim().toLowerCase()).filter(Boolean);
  const unknown = names.length === 0 ? "" : names.find((name) => !Object.hasOwn(FORMATS, name));
  if (unknown === undefined) return FORMAT_NAMES.filter((name) => names.includes(name));
  throw new InputError(
    "bad-format",
    `${JSON.stringify(unknown)} is not a format; use some of ${FORMAT_NAMES.join(", ")}`,
  );
}

function emptySplitsNote({ settings }: Recipe, { buildShares }: DatasetSpec["allotment"]): string[] {
  const isEmpty = (name: string): boolean => !buildShares.some(({ split }) => split === name);
  const empty = Object.entries(settings.splits).flatMap(([split, weight]) =>
    weight > 0 && isEmpty(split) ? split : [],
  );
  if (empty.length === 0) return [];
  const builds = buildShares.length === 1 ? "a single build" : `${buildShares.length} builds`;
  return [
    `Warning: splits go by build, and this set has ${builds}, so ${empty.join(" and ")} will be empty.`,
  ];
}

function meanPixels(machines: (Machine | "random")[], { views, framePx }: Recipe["settings"]): number {
  const all = machines.flatMap((machine) =>
    views.map((view) => {
      if (machine === "random") return framePx ** 2;
      const { width, height } = gridOf(machine);
      return view === "raw" ? machine.camera.widthPx * machine.camera.heightPx : width * height;
    }),
  );
  return all.reduce((sum, pixels) => sum + pixels) / all.length;
}
