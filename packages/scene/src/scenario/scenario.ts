import { z } from "zod";
import manifest from "../../../../package.json" with { type: "json" };
import { type Machine, machineSchema } from "../machine/machine.ts";
import { type Alloy, alloySchema } from "./alloy.ts";
import { DEFAULT_DOSE, doseSchema, type ScriptedAction, scriptedActionSchema } from "./intervention.ts";
import { linkSchema, type LinkSpec } from "./link-faults.ts";
import { type PartSpec, partSchema } from "./part.ts";

/** The release of bedtwin that this is. Another may simulate the same scenario differently. */
export const BEDTWIN_VERSION = manifest.version;

/** A build and all that will go wrong in it, as plain data with every default filled in and every path absolute. */
export interface Scenario<Fault> {
  /** The release of bedtwin that recorded it, and that builds it again exactly. */
  version?: string;
  name: string;
  seed: number;
  machine: Machine;
  /** A folder or file of real frames of clean powder. */
  background?: string;
  /** A built-in alloy's name, or an alloy. IN625 if it is left out. */
  material?: string | Alloy;
  layerUm: number;
  dose: number;
  parts: PartSpec[];
  faults: Fault[];
  actions: ScriptedAction[];
  /** Faults of the network link to a printer's clients. */
  link?: LinkSpec[];
  /** The monitor's policy, by name or path, where the caller names none. */
  policy?: string;
}

/** What a scenario file may hold. This package knows no kind of fault, so the caller brings their schema. */
// oxlint-disable-next-line typescript/explicit-function-return-type -- writing it out would repeat the schema
export function scenarioSchema<Fault>(faultSchema: z.ZodType<Fault>) {
  return z.strictObject({
    $schema: z.string().optional().describe("For editors; bedtwin ignores it"),
    version: z
      .string()
      .regex(/^\d+\.\d+\.\d+[\w.+-]{0,40}$/, "must be a release of bedtwin, such as 0.2.0")
      .optional()
      .describe("The release of bedtwin that saved it, and that builds it again exactly"),
    name: z.string().min(1).max(200).optional().describe("The file's name by default"),
    seed: z.int().min(0).default(1).describe("The same seed gives the same frames"),
    machine: z
      .union([z.string().min(1), machineSchema])
      .default("eos-m290")
      .describe("A built-in machine (eos-m290 or jsj100), the path of a profile, or a profile"),
    background: z
      .string()
      .min(1)
      .optional()
      .describe("A folder or file of real, clean frames after recoating, to draw parts and faults into"),
    material: z
      .union([z.string().min(1), alloySchema])
      .optional()
      .describe(
        "IN625 (the default), 15-5 PH, the path of a file from `bedtwin fit-strain`, or what it holds",
      ),
    layerUm: z.number().min(5).max(1000).default(40).describe("Layer thickness in micrometres"),
    dose: doseSchema.default(DEFAULT_DOSE),
    parts: z.array(partSchema).min(1).max(1000),
    faults: z.array(faultSchema).max(1000).default([]),
    actions: z.array(scriptedActionSchema).max(10_000).default([]),
    link: z.array(linkSchema).max(1000).optional().describe("Faults of the OPC UA link"),
    policy: z
      .string()
      .min(1)
      .optional()
      .describe(
        "The monitor's policy in `run`, `demo` and the page: default, three-patches or a file. --policy overrides it",
      ),
  });
}

/** The same rules as JSON Schema, which editors use to complete and check a file as it is typed. */
export function scenarioJsonSchema(faultSchema: z.ZodType): object {
  return z.toJSONSchema(scenarioSchema(faultSchema).meta({ title: "bedtwin scenario" }), {
    io: "input",
    target: "draft-7",
  });
}
