import { isAbsolute, dirname, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  BUILT_IN_SCENARIOS,
  parseLeniently,
  FieldError,
  findMachine,
  findPath,
  InputError,
  type Locate,
  type Machine,
  machineSchema,
  readDocument,
  type Scenario,
} from "@bedtwin/scene";
import { stringify } from "yaml";
import { type View, VIEWS } from "../camera/frame-labels.ts";
import type { FaultSpec } from "../faults/kinds.ts";
import { loadScenario } from "../scenario.ts";
import { type PartFile, readPartFolder } from "./builds/part-folder.ts";
import { drawingSchema, recipeSchema, type RecipeSettings } from "./recipe-schema.ts";

/** What a dataset is made of, as plain data, with the files that it names found and checked. */
export interface Recipe {
  settings: RecipeSettings & { views: View[]; samplesPerBuild: number };
  scenarios: Scenario<FaultSpec>[];
  machines: (Machine | "random")[];
  /** None if parts are generated. */
  partFiles: PartFile[];
  /** What was left out, one sentence each. */
  notes: string[];
}

export interface RecipeOptions {
  /** In place of the recipe's own. Paths count from the working folder. */
  scenarios?: string[];
  /** Likewise. */
  machines?: string[];
  /** Why every view must be rectified, if it must. */
  rectifiedFor?: string;
}

/** Reads a recipe's file, or an object shaped like one. With nothing, it gives the default recipe. */
export function loadRecipe(source: string | object = {}, options: RecipeOptions = {}): Promise<Recipe> {
  if (typeof source !== "string") return parseRecipe(source, resolve, options);
  return readDocument(source, (data) =>
    parseRecipe(data, (typed) => resolve(dirname(source), typed), options),
  );
}

async function parseRecipe(data: unknown, locate: Locate, options: RecipeOptions): Promise<Recipe> {
  const { $schema: _, ...given } = parseLeniently(recipeSchema, data);
  if (options.machines) given.machines = options.machines;
  const sources = options.scenarios?.length ? options.scenarios : undefined;
  const scenarios = await Promise.all(
    (sources ?? given.scenarios.map((source, index) => scenarioAt(source, index, locate))).map(scenarioFrom),
  );
  const hasScenarios = scenarios.length > 0;
  if (hasScenarios) refuseDrawing(given);

  const locateMachine = options.machines ? resolve : locate;
  const machines = await Promise.all(
    given.machines.map((name, index) =>
      name.toLowerCase() === "random"
        ? ("random" as const)
        : findMachine(name, locateMachine, ["machines", index]),
    ),
  );
  const { files, notes } =
    given.parts.toLowerCase() === "generated"
      ? { files: [], notes: [] }
      : await readPartFolder(findPath(given.parts, locate, ["parts"]), given.partScale, machines);
  for (const machine of machines) {
    if (machine !== "random" && machine.background && !isAbsolute(machine.background))
      notes.push(`The powder is drawn, since ${machine.background} is not beside the profile.`);
  }

  if (options.rectifiedFor && given.views?.includes("raw"))
    throw new FieldError(["views"], `${options.rectifiedFor}; leave out raw`);
  // Frames of one size can be batched, and only a random machine's are so in both views.
  const anyView = !hasScenarios && !options.rectifiedFor && machines.every((machine) => machine === "random");
  // The schema puts the fields in one order, whichever were given.
  const settings = recipeSchema.parse({
    ...given,
    scenarios: sources ?? given.scenarios,
    views: given.views ?? (anyView ? VIEWS : ["rectified"]),
    phases: [...new Set(given.phases)],
    samplesPerBuild: given.samplesPerBuild ?? (hasScenarios ? 100 : 8),
  }) as Recipe["settings"];
  return { settings, scenarios, machines, partFiles: files, notes };
}

/** A file that loads as the same recipe. */
export function recipeText({ settings, scenarios }: Recipe): string {
  const applies = (field: string): boolean =>
    scenarios.length > 0 ? !(field in drawingSchema.shape) : field !== "scenarios";
  return stringify(Object.fromEntries(Object.entries(settings).filter(([field]) => applies(field))));
}

async function scenarioFrom(source: string): Promise<Scenario<FaultSpec>> {
  try {
    return await loadScenario(source);
  } catch (error) {
    const data = await readDocument(source, (fields) => fields).catch(() => null);
    const mistaken = (what: string, flag: string): InputError =>
      new InputError("not-a-scenario", `${source} is ${what} and no scenario; name it with ${flag}`);
    if (recipeSchema.safeParse(data).success) throw mistaken("a recipe", "--recipe");
    if (machineSchema.safeParse(data).success) throw mistaken("a machine profile", "--machine");
    throw error;
  }
}

function scenarioAt(source: string, index: number, locate: Locate): string {
  const isName = BUILT_IN_SCENARIOS.some((name) => name === source.toLowerCase());
  return isName ? source : findPath(source, locate, ["scenarios", index]);
}

function refuseDrawing(given: RecipeSettings): void {
  for (const [field, usual] of Object.entries(drawingSchema.parse({}))) {
    if (isDeepStrictEqual(given[field as keyof RecipeSettings], usual)) continue;
    throw new FieldError(
      [field],
      "has no effect on scenarios, which state their own machine, parts and faults; remove it",
    );
  }
}
