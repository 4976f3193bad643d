import { doseSchema, scenarioSchema } from "@bedtwin/scene";
import { type FaultName, faultSchema } from "@bedtwin/synth-data";
import { z } from "zod";

export const DEFAULT_LAYERS = 40;
export const MAX_TITLE_LENGTH = 80;
const MAX_LAYERS = 120;

/** A scenario's fault, timed from the onset that each attempt draws. */
export type DrillFault = {
  kind: FaultName;
  afterLayers: number;
  forLayers?: number;
  [field: string]: unknown;
};

// oxlint-disable-next-line typescript/explicit-function-return-type -- writing it out would repeat the schema
export function drillSchema() {
  const { $schema, machine, background, layerUm, parts } = scenarioSchema(faultSchema).shape;
  const [first, ...others] = (faultSchema.options as readonly z.ZodObject[])
    .filter(({ shape }) => "fromLayer" in shape)
    .map((kind) =>
      kind.omit({ layer: true, layers: true, fromLayer: true }).extend({
        afterLayers: z.int().min(0).default(0).describe("How long after the attempt's onset it starts"),
        forLayers: z
          .int()
          .min(1)
          .optional()
          .describe("How long it lasts; by default to the end, or 1 for debris"),
      }),
    );
  const fault = z.discriminatedUnion("kind", [first, ...others]) as unknown as z.ZodType<DrillFault>;
  const layer = z.int().min(2);
  return z.strictObject({
    $schema,
    title: z.string().min(1).max(MAX_TITLE_LENGTH).describe("What trainees see in the list"),
    brief: z.string().max(1000).default("").describe("What they are told before they start"),
    machine: machine.unwrap().optional().describe(machine.description!),
    background,
    layerUm: layerUm.unwrap().optional().describe(layerUm.description!),
    dose: doseSchema.optional(),
    parts: parts.optional().describe("As in a scenario; without them, the training plate on its own machine"),
    layers: z
      .tuple([layer, layer])
      .refine(([from, to]) => to - from >= 9, "must span at least 10 layers, the lower one first")
      .refine(([from, to]) => to - from < MAX_LAYERS, `must span at most ${MAX_LAYERS} layers`)
      .optional()
      .describe(
        `The first and last layer that the trainee sees; by default ${DEFAULT_LAYERS}, late in the build`,
      ),
    secondsPerLayer: z.number().min(0.5).max(30).default(2.5),
    questions: z.int().min(1).max(30).optional().describe("Makes the drill a quiz of so many single frames"),
    cases: z
      .array(
        z.strictObject({
          lesson: z.string().max(1000).default("").describe("Shown in the debrief of a watch"),
          faults: z.array(fault).max(50).default([]),
        }),
      )
      .min(1)
      .max(50)
      .describe("Each attempt, or each question, draws one"),
  });
}

/** The rules of a drill file as JSON Schema, for editors. */
export function drillJsonSchema(): object {
  return z.toJSONSchema(drillSchema().meta({ title: "bedtwin drill" }), { io: "input", target: "draft-7" });
}
