import { z } from "zod";
import { bitLayoutSchema } from "../image/bit-layout.ts";
import { MAX_PART_ID } from "../masks/spans.ts";
import { groupSchema, shapeSchemas } from "./shape.ts";

const identity = {
  id: z.int().min(1).max(MAX_PART_ID).optional().describe("The lowest free id by default"),
  name: z.string().min(1).max(200).optional(),
  energy: z.number().positive().max(10).default(1).describe("The laser's energy, as a multiple of the usual"),
};

const placed = {
  ...identity,
  at: z
    .tuple([z.number(), z.number()])
    .optional()
    .describe("The footprint's centre, in mm from the bed's front left corner; arranged for you if left out"),
  rotateDeg: z.number().default(0).describe("Anticlockwise, seen from above"),
  scale: z.number().positive().optional().describe("25.4 for a file in inches, 1000 for one in metres"),
  raiseMm: z.number().min(0).default(0).describe("The gap between the plate and the part"),
  supports: z
    .enum(["auto", "base", "none"])
    .default("auto")
    .describe("auto: under overhangs and raised parts; base: only under a raised part's lowest layer"),
  supportAngleDeg: z
    .number()
    .min(5)
    .max(85)
    .default(45)
    .describe("Overhangs flatter than this, measured from the plate, get supports"),
};

const shapePartSchema = z.discriminatedUnion("shape", [...shapeSchemas(placed), groupSchema.extend(placed)]);

const filePartSchema = z.strictObject({
  file: z.string().min(1).describe("A geometry file, relative to the scenario"),
  ...placed,
});

const referencesPartSchema = z.strictObject({
  references: z.string().min(1).describe("A folder of reference images that cover the bed, one a layer"),
  layout: bitLayoutSchema.optional(),
  ...identity,
});

export const partSchema = z.union([filePartSchema, shapePartSchema, referencesPartSchema]);

/** A part as a scenario file gives it. */
export type PartInput = z.input<typeof partSchema>;

/** A part that is one solid, to be placed on the plate. */
export type SolidPartSpec = z.output<typeof shapePartSchema | typeof filePartSchema> & { id: number };

/** Layers that are already drawn. Without an `id`, they keep the ids of their images. */
export type ReferencesSpec = z.output<typeof referencesPartSchema>;

export type PartSpec = SolidPartSpec | ReferencesSpec;
