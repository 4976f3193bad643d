import { z } from "zod";
import { MAX_PART_ID } from "../spans.ts";

export const doseSchema = z
  .number()
  .min(0)
  .max(5)
  .describe("Powder supplied, as a share of what a layer needs");

/** What an operator can do that changes how the build goes on. */
export const interventionSchema = z.discriminatedUnion("action", [
  z.strictObject({ action: z.literal("set-dose"), dose: doseSchema }),
  z.strictObject({ action: z.literal("replace-blade") }),
  z.strictObject({ action: z.literal("exclude-part"), part: z.int().min(1).max(MAX_PART_ID) }),
  z.strictObject({ action: z.literal("abort") }),
]);
export type Intervention = z.output<typeof interventionSchema>;

/** Everything that an operator can ask of a printer. */
export type Order = Intervention | { action: "pause" } | { action: "resume" } | { action: "recoat" };

/** A scenario's own operator acts after the first recoat of `layer`, before the laser. */
export type ScriptedAction = { layer: number } & (Intervention | { action: "recoat" });
