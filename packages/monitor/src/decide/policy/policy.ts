import { ACTIONS } from "@bedtwin/scene";
import { z } from "zod";
import type { IncidentKind } from "../../result.ts";
import { type Preset, PRESET_NAMES, PRESETS } from "./presets.ts";
import { ruleSchema } from "./rule.ts";

/** What the monitor does about what it sees. Plain JSON, with nothing left out. */
export interface Policy extends Preset {
  name: string;
}

const rulesSchema = z.union([z.enum(ACTIONS), ruleSchema, z.array(ruleSchema).max(50)]).optional();
const kinds = Object.keys(PRESETS.default.rules).map((kind) => [kind, rulesSchema] as const);

/** A policy as a file has it. Whatever it leaves out comes from its preset, so no kind is silenced by omission. */
export const policySchema: z.ZodType<Policy> = z
  .strictObject({
    name: z.string().min(1).optional().describe("Recorded with each build. The file's name by default"),
    preset: z.enum(PRESET_NAMES).default("default").describe("Supplies whatever the file leaves out"),
    confirm: z
      .array(z.enum(ACTIONS).exclude(["continue"]))
      .optional()
      .describe("The actions that the operator must confirm"),
    maxRecoats: z
      .int()
      .min(0)
      .max(10)
      .optional()
      .describe("How often one layer may be recoated again. The presets allow 2"),
    rules: z
      .strictObject(Object.fromEntries(kinds))
      .default({})
      .describe("For each kind, an action, a rule or a list of rules, in place of the preset's"),
  })
  .transform(({ preset, name = preset, rules: given, ...settings }) => {
    const { rules, ...base } = structuredClone(PRESETS[preset]);
    for (const [kind, list] of Object.entries(given)) {
      if (list) rules[kind as IncidentKind] = typeof list === "string" ? [{ action: list }] : [list].flat();
    }
    const { confirm = base.confirm, maxRecoats = base.maxRecoats } = settings;
    return { name, confirm, maxRecoats, rules };
  });
