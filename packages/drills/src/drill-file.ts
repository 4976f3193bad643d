import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { parse, resolve } from "node:path";
import {
  parseLeniently,
  FieldError,
  InputError,
  isGeometryFile,
  parseScenario,
  readDocument,
  readScenario,
  type Scenario,
} from "@bedtwin/scene";
import { type CameraFault, faultSchema, type FaultSpec, traitsOf } from "@bedtwin/synth-data";
import { parse as parseYaml } from "yaml";
import type { DrillSummary, Sign } from "./api.ts";
import { DEFAULT_LAYERS, type DrillFault, drillSchema } from "./drill-schema.ts";
import { partDrillYaml } from "./part-drill.ts";

/** In the order in which they are best taken. */
export const BUILT_IN_DRILLS = [
  "name-the-defect",
  "bed-or-camera",
  "far-edge",
  "line-in-the-powder",
  "every-recoat",
  "save-the-plate",
  "against-the-plan",
  "routine-watch",
  "fading-picture",
  "rough-stroke",
  "night-shift",
] as const;

const SECONDS_PER_QUESTION = 8;

export interface DrillCase {
  lesson: string;
  faults: DrillFault[];
}

export interface Drill {
  name: string;
  title: string;
  brief: string;
  /** Without faults. */
  scenario: Scenario<FaultSpec>;
  layers?: [number, number];
  secondsPerLayer: number;
  /** Makes it a quiz. */
  questions?: number;
  cases: DrillCase[];
}

let schema: ReturnType<typeof drillSchema> | undefined;

/** The name of the built-in drill that this means, if any. */
export function builtInDrill(typed: string): string | undefined {
  return BUILT_IN_DRILLS.find((name) => name === typed.toLowerCase());
}

/** Reads a built-in drill or a file, or makes one of a part. A {@link FieldError} from `check` gains the file and the line. */
export async function readDrill(nameOrPath: string, check?: (drill: Drill) => Promise<void>): Promise<Drill> {
  const builtIn = builtInDrill(nameOrPath);
  const path = builtIn ? shipped(builtIn) : nameOrPath;
  if (!existsSync(path)) {
    const problem = /[./\\]/.test(path)
      ? `${path} does not exist; check the path`
      : `"${path}" is neither a file nor a built-in drill; use one of ${BUILT_IN_DRILLS.join(", ")}`;
    throw new InputError("no-such-drill", problem);
  }
  const { dir, name } = parse(path);
  const drillOf = async (data: unknown): Promise<Drill> => {
    const given = parseLeniently((schema ??= drillSchema()), data);
    const { title, brief, layers, secondsPerLayer, questions, cases, ...build } = given;
    if (questions) checkQuiz(cases);
    const fields = build.parts ? build : { ...(await trainingPlate()), ...build };
    const scenario = await parseScenario(fields, faultSchema, (typed) => resolve(dir, typed), name);
    const drill = { name, title, brief, scenario, layers, secondsPerLayer, questions, cases };
    await check?.(drill);
    return drill;
  };
  return isGeometryFile(path)
    ? drillOf(parseYaml(await partDrillYaml(path, dir)))
    : readDocument(path, drillOf);
}

/** The drills of these files, and then those built in. Results know a drill by its name, so no two may share one. */
export async function readDrills(files: readonly string[] = []): Promise<Drill[]> {
  const drills = await Promise.all([...files, ...BUILT_IN_DRILLS].map((source) => readDrill(source)));
  const clash = drills.findIndex(({ name }, at) => drills.findLastIndex((other) => other.name === name) > at);
  if (clash < 0) return drills;
  throw new InputError(
    "drill-name-taken",
    `Another drill is called "${drills[clash].name}"; rename ${files[clash]}`,
  );
}

/** The six parts and the small machine of the built-in drills. */
export function trainingPlate(): Promise<Scenario<FaultSpec>> {
  return readScenario(shipped("plate/training-plate"), faultSchema);
}

/** What a case looks like in a frame: its first fault decides. */
export function signOf({ faults: [fault] }: Pick<DrillCase, "faults">): Sign {
  return fault ? (traitsOf(fault.kind).shows ?? (fault.kind as CameraFault)) : "nothing";
}

/** All that a trainee may know of a drill beforehand. */
export function drillSummaryOf({
  name,
  title,
  brief,
  layers,
  secondsPerLayer,
  questions,
}: Drill): DrillSummary {
  const count = layers ? layers[1] - layers[0] + 1 : DEFAULT_LAYERS;
  const seconds = questions ? questions * SECONDS_PER_QUESTION : count * secondsPerLayer;
  return { name, title, brief, kind: questions ? "quiz" : "watch", minutes: Math.ceil(seconds / 30) / 2 };
}

function checkQuiz(cases: DrillCase[]): void {
  for (const [index, each] of cases.entries()) {
    const sign = signOf(each);
    if (sign !== "frozen-frame" && sign !== "bumped-mount") continue;
    const problem = `${sign} cannot be told from one frame; use it in a drill without questions`;
    throw new FieldError(["cases", index, "faults", 0, "kind"], problem);
  }
  if (new Set(cases.map(signOf)).size < 2)
    throw new FieldError(["cases"], "a quiz needs cases of at least two kinds, to choose between");
}

function shipped(name: string): string {
  return createRequire(import.meta.url).resolve(`#drills/${name}.yaml`);
}
