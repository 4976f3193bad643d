import { dirname, resolve } from "node:path";
import { parseLeniently, PHASES, readDocument } from "@bedtwin/scene";
import { z } from "zod";
import { asZodCheck } from "../../zod-check.ts";
import { compilePattern } from "../folder/name-pattern.ts";

const NODE_ID = /^(?:ns=(\d{1,5});\s*|nsu=(.+?);\s*)?(i=\d{1,10}|[sgb]=.+)$/;
const PLACEHOLDERS = ["$layer", "$phase", "$action", "$reason"] as const;

const nodeId = z
  .string()
  .regex(NODE_ID, "is not a node id; write one such as ns=3;s=Layer, nsu=URI;i=42 or s=Layer");
const scalar = z.union([z.number(), z.string(), z.boolean()]);
const codes = z.union([scalar, z.array(scalar)]).optional();
const count = z.union([nodeId, z.int().min(1)]);

const value = scalar
  .refine(
    (given) => !/^\$\w+$/.test(String(given)) || PLACEHOLDERS.some((known) => known === given),
    `is not one of ${PLACEHOLDERS.join(", ")}`,
  )
  .describe(`A constant, or one of ${PLACEHOLDERS.join(", ")}`);

const step = z.union([
  z.strictObject({ write: nodeId, value: value.default(true) }),
  z.strictObject({
    call: nodeId,
    on: nodeId.optional().describe("The object; by default, the one that holds the method"),
    with: z.array(value).default([]).describe("The arguments"),
  }),
]);
const steps = z.union([z.array(step).max(20), step]).optional();

const fromNode = z
  .strictObject({
    node: nodeId.describe("Holds the latest picture: a PNG, JPEG or TIFF file, unless format is given"),
    format: z.enum(["grey", "grey12", "grey16"]).optional().describe("For rows of bare pixels"),
    width: count.optional().describe("In pixels, or the node that holds it"),
    height: count.optional().describe("In pixels, or the node that holds it"),
  })
  .refine(
    ({ format, width, height }) => [width, height].every((side) => !side === !format),
    "needs all of format, width and height for bare pixels, or none of them for image files",
  );

const fromFolder = z.strictObject({
  folder: z.string().min(1).describe("Its path starts from this file's folder"),
  pattern: z
    .string()
    .superRefine(asZodCheck(compilePattern))
    .refine((text) => text.includes("{layer}"), "needs {layer}, as the machine counts it")
    .refine((text) => !text.includes("{lamp}"), "cannot have {lamp}; write out the name of one lamp")
    .describe("The frames' names, such as L{layer}_{phase:pre|post}"),
});

const phaseCodes = z
  .strictObject({ node: nodeId, recoat: codes, exposure: codes })
  .refine(
    ({ recoat, exposure }) => listOf(recoat).length + listOf(exposure).length > 0,
    "needs recoat, exposure or both: the node's values when that picture is ready",
  )
  .refine(
    ({ recoat, exposure }) => !listOf(recoat).some((code) => isAmong(code, exposure)),
    "gives one value for both recoat and exposure",
  );

const nodeMapSchema = z.strictObject({
  $schema: z.string().optional().describe("For editors; bedtwin ignores it"),
  machine: z.string().min(1).max(200).default("machine").describe("Its name in the records"),
  namespace: z.string().min(1).optional().describe("The URI of the node ids that name no namespace"),
  job: nodeId.optional().describe("The job's name. When it changes, another build begins"),
  layer: nodeId.describe("The layer that the machine is working on"),
  countsFrom: z.int().min(0).max(1).default(1).describe("What the machine calls its first layer"),
  layerCount: nodeId
    .optional()
    .describe("The job's height in layers. Without `state`, the build is completed there"),
  phase: z
    .union([z.enum(PHASES), phaseCodes])
    .describe("A node with its values when each picture is ready; or the one phase that is photographed"),
  state: z
    .strictObject({ node: nodeId, paused: codes, completed: codes, stopped: codes, crashed: codes })
    .optional()
    .describe("Any other value means building"),
  frames: z.union([fromNode, fromFolder]),
  verdict: z
    .strictObject({ alarm: steps, recoat: steps, pause: steps, done: steps })
    .default({})
    .describe("What to write or call for each action; done follows every verdict"),
  pollMs: z
    .int()
    .min(10)
    .max(10_000)
    .default(100)
    .describe("How often the nodes are read. Every value of the phase must last longer"),
});

/** Where a machine that is not a bedtwin printer keeps what a monitor needs. */
export type NodeMap = z.output<typeof nodeMapSchema>;
export type VerdictStep = z.output<typeof step>;
export type Scalar = z.output<typeof scalar>;
export type NodeFrames = z.output<typeof fromNode>;

/** Reads a node map in YAML or JSON. */
export function readNodeMap(file: string): Promise<NodeMap> {
  const checked = nodeMapSchema.refine(
    ({ frames, phase }) =>
      !("pattern" in frames) || phasesOf(phase).length < 2 || /\{phase/.test(frames.pattern),
    { path: ["frames", "pattern"], error: "needs {phase:A|B}, to tell the two pictures of a layer apart" },
  );
  return readDocument(file, (data) => {
    const map = parseLeniently(checked, data);
    if (!("folder" in map.frames)) return map;
    const folder = resolve(dirname(file), map.frames.folder.replaceAll("\\", "/"));
    return { ...map, frames: { ...map.frames, folder } };
  });
}

/** The same rules as JSON Schema, for editors. */
export function nodeMapJsonSchema(): object {
  return z.toJSONSchema(nodeMapSchema.meta({ title: "bedtwin node map" }), {
    io: "input",
    target: "draft-7",
  });
}

export function splitNodeId(text: string): { index?: string; uri?: string; name: string } {
  const [, index, uri, name] = NODE_ID.exec(text)!;
  return { index, uri, name };
}

/** The phases that a machine photographs. */
export function phasesOf(phase: NodeMap["phase"]): (typeof PHASES)[number][] {
  return typeof phase === "string" ? [phase] : PHASES.filter((each) => listOf(phase[each]).length > 0);
}

export function listOf<T>(some: T | T[] | undefined): T[] {
  return some === undefined ? [] : Array.isArray(some) ? some : [some];
}

/** Codes are compared as text in any case, since YAML and a PLC need not agree on their type. */
export function isAmong(code: Scalar, known: Scalar | Scalar[] | undefined): boolean {
  return listOf(known).some((each) => String(each).toLowerCase() === String(code).trim().toLowerCase());
}
