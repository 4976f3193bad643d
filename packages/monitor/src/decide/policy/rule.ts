import { ACTIONS, PHASES } from "@bedtwin/scene";
import { z } from "zod";

/** An action, and the evidence that calls for it. Numbers are least values, and all that is given must hold. */
export const ruleSchema = z.strictObject({
  action: z.enum(ACTIONS),
  layers: z.int().min(1).optional().describe("How many layers have shown it"),
  areaMm2: z.number().min(0).optional().describe("Its area in this frame"),
  confidence: z.number().min(0).max(1).optional().describe("The best of its pieces in this frame"),
  patches: z.int().min(1).optional().describe("How many 9 mm squares of this frame hold its kind"),
  grossLayers: z.int().min(1).optional().describe("How many layers running have lost half a part's section"),
  phase: z.enum(PHASES).optional().describe("After which step the frame was taken"),
  onPart: z.boolean().optional().describe("It touches a part"),
  growing: z.boolean().optional().describe("It has grown steadily over the last layers"),
  usual: z
    .boolean()
    .optional()
    .describe("It is soot, and under twice as much as this build's first layers left"),
  stuck: z.boolean().optional().describe("Recoats have failed to clear it"),
  bladeHit: z.boolean().optional().describe("The blade has just hopped, or begun a streak in its lane"),
});
export type Rule = z.output<typeof ruleSchema>;

/** What is known of one incident in one frame. */
export type Evidence = Required<Omit<Rule, "action">>;

/** Of the rules that the evidence meets, the first with the strongest action. */
export function strongestRule(rules: readonly Rule[], evidence: Evidence): Rule | undefined {
  const met = rules.filter((rule) =>
    Object.entries(evidence).every(([name, found]) => {
      const wanted = rule[name as keyof Evidence] ?? found;
      return typeof wanted === "number" ? Number(found) >= wanted : found === wanted;
    }),
  );
  return met.sort((a, b) => ACTIONS.indexOf(b.action) - ACTIONS.indexOf(a.action))[0];
}
