import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { parse, resolve } from "node:path";
import type { z } from "zod";
import { InputError } from "../errors.ts";
import { isGeometryFile } from "../geometry/read-model.ts";
import { readDocument } from "./document.ts";
import { type Locate, parseScenario } from "./parse.ts";
import type { Scenario } from "./scenario.ts";
import { normaliseName, suggest } from "./suggest.ts";
import { unpackScenarioZip } from "./zip.ts";

export const BUILT_IN_SCENARIOS = [
  "demo",
  "healthy",
  "triangle",
  "three-parts",
  "super-elevation-stop",
  "short-feed-gap",
] as const;

/**
 * Reads a built-in scenario, a YAML or JSON file, a zip of one with its files, or a geometry file as a scenario of
 * that one part. Without `locate`, the paths in a file start from its own folder.
 */
export async function readScenario<Fault>(
  nameOrPath: string,
  faultSchema: z.ZodType<Fault>,
  locate?: Locate,
): Promise<Scenario<Fault>> {
  const builtIn = BUILT_IN_SCENARIOS.find((name) => normaliseName(name) === normaliseName(nameOrPath));
  const path = builtIn ? createRequire(import.meta.url).resolve(`#scenarios/${builtIn}.yaml`) : nameOrPath;
  const { dir, base, name } = parse(path);
  if (!existsSync(path)) {
    const problem = /[./\\]/.test(path)
      ? `${path} does not exist; check the path`
      : `"${path}" is neither a file nor a built-in scenario; ${suggest(path, BUILT_IN_SCENARIOS)}`;
    throw new InputError("no-such-scenario", problem);
  }
  const beside: Locate = (typed) => resolve(dir, typed);
  if (isGeometryFile(path)) return parseScenario({ parts: [{ file: base }] }, faultSchema, beside, name);
  if (/\.zip$/i.test(path)) return readZipped(path, faultSchema, locate ?? beside);
  return readDocument(path, (data) => parseScenario(data, faultSchema, locate ?? beside, name));
}

/** `outside` finds the files that the zip lacks. */
async function readZipped<Fault>(
  path: string,
  faultSchema: z.ZodType<Fault>,
  outside: Locate,
): Promise<Scenario<Fault>> {
  const { folder, scenario, find } = await unpackScenarioZip(path);
  return readScenario(scenario, faultSchema, (typed) => find(typed) ?? outside(typed)).catch(
    (error: Error) => {
      error.message = error.message.replaceAll(folder, () => path);
      throw error;
    },
  );
}
