import { PHASES, SURFACE_DEFECTS } from "@bedtwin/scene";
import { z } from "zod";
import { VIEWS } from "../camera/frame-labels.ts";

export const SPLITS = ["train", "val", "test"] as const;
export type Split = (typeof SPLITS)[number];

export const DRAWN_FAULTS = [...SURFACE_DEFECTS, "deviation"] as const;
export type DrawnFault = (typeof DRAWN_FAULTS)[number];

const path = z.string().min(1);
const layer = z.int().min(1);
const share = z.number().min(0).max(1);

/** A weight for each name. One that is left out is 0. */
function weights<Name extends string>(names: readonly Name[]): z.ZodType<Record<Name, number>> {
  const shape = Object.fromEntries(names.map((name) => [name, z.number().min(0).max(1e6).default(0)]));
  const schema: z.ZodType = z
    .strictObject(shape)
    .refine((given) => Object.values(given).some(Boolean), "needs a weight above 0");
  return schema as z.ZodType<Record<Name, number>>;
}

/** What a recipe says of the builds that it draws. Scenarios say these things themselves. */
export const drawingSchema = z.strictObject({
  machines: z
    .array(path)
    .min(1)
    .default(["random"])
    .describe(
      "Taken in turn: random (a new look for each build), a built-in machine, or the path of a profile",
    ),
  framePx: z.int().min(64).max(4096).default(640).describe("The side of a random machine's frames"),
  parts: path.default("generated").describe("generated, or a folder of geometry files"),
  partScale: z.number().positive().default(1).describe("25.4 for files in inches, 1000 for files in metres"),
  healthy: share.default(0.2).describe("The share of sequences that are given no fault"),
  // These make the kinds show in about as many frames each: two show in one phase only, and a lift nicks the blade.
  faults: weights(DRAWN_FAULTS)
    .default({
      "super-elevation": 2,
      streak: 0.45,
      hopping: 0.75,
      "short-feed": 0.9,
      debris: 0.9,
      spatter: 2,
      anomaly: 0.5,
      deviation: 0.3,
    })
    .describe("How often each kind is drawn, beside the others"),
  strength: z
    .number()
    .min(0.05)
    .max(3)
    .default(1)
    .describe("Scales every fault; below 1, more are too faint to see"),
  cameraFaults: share
    .default(0.04)
    .describe("The share of sequences that are dim, foggy, blurred or partly hidden"),
  clutter: z
    .boolean()
    .default(true)
    .describe("Add flaws that are no defect: banding, specks, smudges, JPEG blocks"),
});

export const recipeSchema = z.strictObject({
  $schema: z.string().optional().describe("For editors; bedtwin ignores it"),
  scenarios: z
    .array(path)
    .default([])
    .describe("Built in turn, each time with a new seed, in place of drawn builds"),
  ...drawingSchema.shape,
  views: z
    .array(z.enum(VIEWS))
    .min(1)
    .optional()
    .describe("Each build takes one. By default both if every machine is random, and otherwise rectified"),
  phases: z
    .array(z.enum(PHASES))
    .min(1)
    .default([...PHASES]),
  sequence: z
    .int()
    .min(1)
    .max(200)
    .default(1)
    .describe("Samples come in runs of this many consecutive layers"),
  layers: z
    .tuple([layer, layer])
    .refine(([first, last]) => first <= last, "the first layer must not come after the last")
    .optional()
    .describe("The first and last layer that may be sampled"),
  samplesPerBuild: z
    .int()
    .min(1)
    .max(1000)
    .optional()
    .describe("The most that one build gives, though never less than a sequence: 8, or 100 for a scenario"),
  splits: weights(SPLITS)
    .default({ train: 80, val: 10, test: 10 })
    .describe("The splits' sizes, beside each other"),
});

/** A recipe as a file gives it, with the defaults filled in. */
export type RecipeSettings = z.output<typeof recipeSchema>;

/** The same rules as JSON Schema, for editors. */
export function recipeJsonSchema(): object {
  return z.toJSONSchema(recipeSchema.meta({ title: "bedtwin dataset recipe" }), {
    io: "input",
    target: "draft-7",
  });
}
