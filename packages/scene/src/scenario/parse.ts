import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import type { z } from "zod";
import { mayHoldSeveralParts } from "../geometry/read-model.ts";
import { MACHINES } from "../machine/built-in.ts";
import { type Machine, machineSchema } from "../machine/machine.ts";
import { type Alloy, ALLOYS, alloySchema } from "./alloy.ts";
import { parseLeniently } from "./parse-leniently.ts";
import { readDocument } from "./document.ts";
import { FieldError, type FieldPath, showValue } from "./field-error.ts";
import type { partSchema, PartSpec } from "./part.ts";
import { type Scenario, scenarioSchema } from "./scenario.ts";
import { normaliseName, suggest } from "./suggest.ts";

// A schema costs more to build than to use, and training parses thousands of scenarios.
const schemas = new WeakMap<z.ZodType, z.ZodType>();

/** Turns a path as a scenario gives it into the full path of the file. */
export type Locate = (typed: string) => string;

/** Checks a scenario's data, fills in its defaults, and resolves its paths. */
export async function parseScenario<Fault>(
  data: unknown,
  faultSchema: z.ZodType<Fault>,
  locate: Locate = resolve,
  defaultName = "scenario",
): Promise<Scenario<Fault>> {
  if (!schemas.has(faultSchema)) schemas.set(faultSchema, scenarioSchema(faultSchema));
  const given = parseLeniently(
    schemas.get(faultSchema) as ReturnType<typeof scenarioSchema<Fault>>,
    data ?? {},
  );
  const { name = defaultName, seed, layerUm, dose, faults, actions } = given;
  const machine =
    typeof given.machine === "string" ? await findMachine(given.machine, locate, ["machine"]) : given.machine;
  const parts = completeParts(given.parts, locate);
  const scenario: Scenario<Fault> = { name, seed, machine, layerUm, dose, parts, faults, actions };
  if (machine.background && isAbsolute(machine.background)) {
    const { background, ...rest } = machine;
    const isInline = typeof given.machine !== "string";
    scenario.background = isInline ? findPath(background, locate, ["machine", "background"]) : background;
    scenario.machine = rest;
  }
  if (given.background) scenario.background = findPath(given.background, locate, ["background"]);
  if (given.material) scenario.material = await findMaterial(given.material, locate);
  if (given.version) scenario.version = given.version;
  if (given.link) scenario.link = given.link;
  if (given.policy)
    scenario.policy = /[./\\]/.test(given.policy) ? findPath(given.policy, locate, ["policy"]) : given.policy;
  const ids = parts.map(({ id }) => id);
  // The ids in reference images, and in a file of several parts, are not known until the build is planned.
  const hasMore = parts.some((part) => "file" in part && mayHoldSeveralParts(part.file));
  if (!hasMore && ids.every((id) => id !== undefined)) checkPartsExist(scenario, ids);
  return scenario;
}

/** Refuses a fault or an action whose `part` is not one of `ids`. */
export function checkPartsExist(scenario: Scenario<unknown>, ids: number[]): void {
  for (const list of ["faults", "actions"] as const) {
    for (const [index, entry] of scenario[list].entries()) {
      const { part } = Object(entry) as { part?: unknown };
      if (typeof part !== "number" || ids.includes(part)) continue;
      const known = `${ids.slice(0, 20).join(", ")}${ids.length > 20 ? ", …" : ""}`;
      throw new FieldError([list, index, "part"], `there is no part ${part}; use one of ${known}`);
    }
  }
}

/** A built-in machine, or the profile at a path. `field` is where a document names it. */
export async function findMachine(nameOrPath: string, locate: Locate, field: FieldPath): Promise<Machine> {
  const builtIn = Object.entries(MACHINES).find(
    ([name]) => normaliseName(name) === normaliseName(nameOrPath),
  );
  if (builtIn) return builtIn[1];
  if (!/[./\\]/.test(nameOrPath) && !existsSync(locate(nameOrPath))) {
    const help = suggest(nameOrPath, Object.keys(MACHINES));
    throw new FieldError(
      field,
      `${showValue(nameOrPath)} is neither a built-in machine nor a profile; ${help}`,
    );
  }
  const path = findPath(nameOrPath, locate, field);
  const machine = await readDocument(path, (data) => parseLeniently(machineSchema, data));
  if (!machine.background) return machine;
  // A profile that was moved without its backgrounds still builds, on drawn powder, and the plan says so.
  const name = basename(machine.background);
  const beside = join(dirname(path), name);
  return { ...machine, background: existsSync(beside) ? resolve(beside) : name };
}

async function findMaterial(given: string | Alloy, locate: Locate): Promise<string | Alloy> {
  if (typeof given !== "string") return given;
  const builtIn = Object.keys(ALLOYS).find((name) => normaliseName(name) === normaliseName(given));
  if (builtIn) return builtIn;
  if (!/[./\\]/.test(given) && !existsSync(locate(given))) {
    const help = `use ${Object.keys(ALLOYS).join(" or ")}, or fit your own with \`bedtwin fit-strain\``;
    throw new FieldError(["material"], `${showValue(given)} is neither a built-in alloy nor a file; ${help}`);
  }
  return readDocument(findPath(given, locate, ["material"]), (data) => parseLeniently(alloySchema, data));
}

function completeParts(parts: z.output<typeof partSchema>[], locate: Locate): PartSpec[] {
  const taken = new Set<number>();
  for (const [index, { id }] of parts.entries()) {
    if (id === undefined) continue;
    if (taken.has(id))
      throw new FieldError(["parts", index, "id"], `${id} is used twice; give each part its own id`);
    taken.add(id);
  }
  let free = 0;
  const nextId = (): number => (taken.has(++free) ? nextId() : free);
  return parts.map((part, index) => {
    if ("references" in part) {
      return { ...part, references: findPath(part.references, locate, ["parts", index, "references"]) };
    }
    const id = part.id ?? nextId();
    return "file" in part
      ? { ...part, id, file: findPath(part.file, locate, ["parts", index, "file"]) }
      : { ...part, id };
  });
}

/** The full path of something that a document names, and that must exist. */
export function findPath(typed: string, locate: Locate, field: FieldPath): string {
  if (/\p{Cc}/u.test(typed)) {
    throw new FieldError(field, "a backslash between double quotes starts an escape; write the path with /");
  }
  const path = locate(typed.replaceAll("\\", "/"));
  if (!existsSync(path))
    throw new FieldError(field, `${path} does not exist; check the name and its letter case`);
  return path;
}
