import { DEFECT_KINDS, linkSchema } from "@bedtwin/scene";
import { type FaultName, faultSchema } from "@bedtwin/synth-data";
import { z } from "zod";
import { isShare } from "../estimates.ts";
import { FAULT_MEASURES } from "../measures/faults.ts";
import { MEASURE_NAMES } from "../measures/measures.ts";
import { LOOKS } from "./looks.ts";
import { GEOMETRIES } from "./shapes.ts";
import { oneOrMore, sweptNumber } from "./swept-value.ts";

export const MAX_CAMPAIGN_BUILDS = 20_000;

/** A scenario's fault in which any number may be swept. */
export interface FaultTemplate {
  kind: FaultName;
  count: number;
  [field: string]: unknown;
}

const repetition = {
  count: z.int().min(1).max(100).default(1).describe("How many in each build, one after another"),
  forLayers: sweptNumber(z.int().min(1))
    .optional()
    .describe("How long each lasts, if its layers are not given"),
};

function templateOf({ shape }: z.ZodObject): z.ZodObject {
  const fields = Object.entries<z.ZodType>(shape).map(([name, field]) => {
    const inner = field instanceof z.ZodOptional || field instanceof z.ZodDefault ? field.unwrap() : field;
    if (!(inner instanceof z.ZodNumber)) return [name, field];
    const swept = sweptNumber(inner).optional();
    return [name, field.description ? swept.describe(field.description) : swept];
  });
  return z.strictObject({ ...Object.fromEntries(fields), ...repetition });
}

// A campaign does its own drawing, so it has no use for the kind `random`.
const [first, ...rest] = faultSchema.options
  .filter(({ shape }) => shape.kind.value !== "random")
  .map(templateOf);
const templateSchema = z.discriminatedUnion("kind", [first, ...rest]).meta({ id: "fault" });
const templatesSchema = z
  .array(templateSchema as z.ZodType as z.ZodType<FaultTemplate>)
  .max(50)
  .default([]);

const sweepSchema = z.strictObject({
  name: z
    .string()
    .regex(
      /^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]{0,59}$/u,
      "also names files; use up to 60 letters, digits, spaces, . _ and -",
    ),
  builds: z.int().min(1).max(MAX_CAMPAIGN_BUILDS),
  layers: z.int().min(8).max(5000).default(30).describe("The length of each build"),
  machine: oneOrMore(z.string().min(1))
    .default("eos-m290")
    .describe("eos-m290, jsj100 or the path of a profile"),
  geometry: oneOrMore(z.string().min(1))
    .default("mixed")
    .describe(`${GEOMETRIES.join(", ")}, or the path of a part or of a scenario whose parts to use`),
  look: oneOrMore(z.enum(LOOKS)).default(LOOKS).describe("stock is the machine's own"),
  noise: sweptNumber(z.number().min(0).max(20)).default(1).describe("A multiple of the sensor's noise"),
  layerUm: sweptNumber(z.int().min(20).max(200)).default(40),
  faults: templatesSchema.describe("Each build has all of these; with none, it is healthy"),
  oneOf: templatesSchema.describe("Each build also has one of these, in turn"),
  link: z.array(linkSchema).max(50).default([]).describe("Faults of the link, as in a scenario"),
});
export type Sweep = z.output<typeof sweepSchema>;

const criterionSchema = z
  .strictObject({
    measure: z.enum([...MEASURE_NAMES, "a9095Mm"]),
    min: z.number().optional(),
    max: z.number().optional(),
    below: z.number().optional().describe("A limit that the measure must stay under"),
    sweeps: oneOrMore(z.string()).optional().describe("The sweeps to judge; all by default"),
    kind: z.enum(DEFECT_KINDS).optional().describe("Judge only faults of this kind"),
    confident: z.boolean().default(false).describe("The whole 95% interval must meet the limit"),
    leastTrials: z
      .int()
      .min(1)
      .default(1)
      .describe("The fewest faults, layers or builds that are evidence enough"),
  })
  .refine(({ min, max, below }) => (min ?? max ?? below) !== undefined, "needs a limit: min, max or below")
  .refine(
    ({ measure, min = 0, max = 0, below = 0 }) =>
      measure === "a9095Mm" || !isShare(measure) || Math.max(min, max, below) <= 1,
    "this measure is a share from 0 to 1; write 95% as 0.95",
  )
  .refine(({ measure, kind }) => measure !== "a9095Mm" || kind, "a9095Mm needs the kind of fault")
  .refine(
    ({ measure, kind }) => !kind || measure === "a9095Mm" || measure in FAULT_MEASURES,
    `kind goes only with a9095Mm, ${Object.keys(FAULT_MEASURES).join(", ")}`,
  );
export type Criterion = z.output<typeof criterionSchema>;

export const campaignSchema = z.strictObject({
  $schema: z.string().optional().describe("For editors; bedtwin ignores it"),
  name: z.string().min(1).max(200).optional().describe("The file's name by default"),
  seed: z.int().min(0).default(1).describe("The same seed gives the same builds"),
  sweeps: z.array(sweepSchema).min(1).max(200),
  pass: z.array(criterionSchema).min(1).max(200).describe("The monitor passes if it meets all of these"),
});

/** The same rules as JSON Schema, for editors. */
export function campaignJsonSchema(): object {
  return z.toJSONSchema(campaignSchema.meta({ title: "bedtwin campaign" }), {
    io: "input",
    target: "draft-7",
  });
}
