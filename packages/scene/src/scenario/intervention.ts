import { z } from "zod";
import { MAX_PART_ID } from "../masks/spans.ts";
import { PHASES } from "../vocabulary.ts";

/** Feeds a full plate, which needs 1.67 since melted powder shrinks to 60%, and leaves some over to fill a hollow. */
export const DEFAULT_DOSE = 2;

export const doseSchema = z
  .number()
  .min(0)
  .max(5)
  .describe("Powder per layer, as a multiple of the layer's thickness times the bed's area");

export const exposureSchema = z
  .number()
  .min(0.1)
  .max(4)
  .describe("The camera's exposure time, as a multiple of its usual one");

const INTERVENTIONS = [
  z.strictObject({ action: z.literal("set-dose"), dose: doseSchema }),
  z.strictObject({ action: z.literal("set-exposure"), exposure: exposureSchema }),
  z.strictObject({ action: z.literal("replace-blade") }),
  z.strictObject({ action: z.literal("exclude-part"), part: z.int().min(1).max(MAX_PART_ID) }),
  z.strictObject({ action: z.literal("abort") }),
] as const;
const pause = z.strictObject({ action: z.literal("pause") });
const resume = z.strictObject({ action: z.literal("resume") });
const recoat = z.strictObject({ action: z.literal("recoat") });

/** What an operator can do that changes how the build goes on. */
export type Intervention = z.output<(typeof INTERVENTIONS)[number]>;

/** Everything that an operator can ask of a printer. */
export const orderSchema = z.discriminatedUnion("action", [pause, resume, recoat, ...INTERVENTIONS]);
export type Order = z.output<typeof orderSchema>;

const stroke = {
  layer: z.int().min(0).describe("The layer in which the operator acts; 0 is before the first"),
  attempt: z.int().min(1).optional().describe("After which of the layer's recoats; the first by default"),
};
const phase = z.enum(PHASES).optional().describe("After the recoat, which is the default, or the exposure");

/** What a scenario's own operator does, and after which look at the bed. */
export type ScriptedAction = z.output<z.ZodObject<typeof stroke & { phase: typeof phase }>> &
  Exclude<Order, { action: "pause" }>;

export const scriptedActionSchema = z.discriminatedUnion("action", [
  recoat.extend({ ...stroke, layer: stroke.layer.min(1) }),
  ...[resume, ...INTERVENTIONS].map((option) => option.extend({ ...stroke, phase })),
]) as z.ZodType<ScriptedAction>;
