import { z } from "zod";
import { PHASES } from "../vocabulary.ts";

const layer = z.int().min(1);

const moment = {
  layer: layer.describe("The layer whose frame it meets"),
  phase: z.enum(PHASES).default("recoat"),
};

/** The points of a moment's handshake, in order. */
export const LINK_CUES = ["frame", "verdict", "receipt"] as const;

const cued = {
  ...moment,
  on: z
    .enum(LINK_CUES)
    .default("frame")
    .describe("Strike before the frame leaves, before the verdict arrives, or before its receipt leaves"),
};

const duration = z.number().positive().max(3600);
const seconds = duration.default(1).describe("How long it lasts, in real time");

const SCRIPTED = [
  z.strictObject({ kind: z.literal("dropped-connection"), ...cued }),
  z.strictObject({ kind: z.literal("restart"), ...cued, seconds }),
  z.strictObject({ kind: z.literal("delay"), ...cued, seconds }),
  z.strictObject({ kind: z.literal("bad-status"), ...cued, seconds }),
  z.strictObject({
    kind: z.literal("lost-frame"),
    ...moment,
    lamp: z.int().min(1).optional().describe("Every lamp's by default"),
  }),
  z.strictObject({ kind: z.literal("repeated-frame"), ...moment }),
  z.strictObject({
    kind: z.literal("corrupt-frame"),
    ...moment,
    times: z.int().min(1).default(1).describe("How many reads of it are damaged"),
  }),
  z.strictObject({
    kind: z.literal("clock-jump"),
    ...moment,
    seconds: z.number().min(-1e9).max(1e9).default(-3600).describe("How far; backwards if negative"),
  }),
] as const;

export type LinkFault = z.output<(typeof SCRIPTED)[number]>;
export const LINK_FAULT_KINDS = SCRIPTED.map(({ shape }) => shape.kind.value);

/** What can go wrong between a printer and its clients. It changes nothing on the bed. */
export const linkSchema = z.discriminatedUnion("kind", [
  ...SCRIPTED,
  z.strictObject({
    kind: z.literal("random"),
    count: z.int().min(1).max(1000).default(1).describe("How many faults to draw from the seed"),
    kinds: z.array(z.enum(LINK_FAULT_KINDS)).min(1).optional().describe("All by default"),
    layers: z
      .tuple([layer, layer])
      .refine(([first, last]) => first <= last, "the first layer must not come after the last")
      .optional()
      .describe("The whole build by default"),
    maxSeconds: duration.default(1).describe("The longest restart, delay or bad status"),
  }),
]);
export type LinkSpec = z.output<typeof linkSchema>;
