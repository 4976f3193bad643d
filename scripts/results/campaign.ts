import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Validation } from "@bedtwin/validation";
import { table } from "../reference/markdown.ts";
import { outOf } from "../scores/score.ts";
import type { ComparisonRow } from "./comparison-row.ts";
import { stdoutOf } from "./stdout-of.ts";

/** Nothing may be trained or tuned on these. Once a result has guided a change, take a new seed. */
const SEEDS = { quick: 7000, full: 9600 };

/** The whole monitor with each model, over OPC UA, in the `quick` campaign. */
export function campaignRow(models: readonly string[]): ComparisonRow {
  const cells = models.map((model) => {
    const { count, of } = validate("quick", model).measures.withinTwoLayers;
    return [model, outOf(count, of)];
  });
  return {
    measure: `Faults found in two layers: \`validate quick --seed ${SEEDS.quick}\``,
    byModel: Object.fromEntries(cells),
  };
}

/** The shipped model against the criteria of the `full` campaign. */
export function campaignTable(): string {
  const { campaign, seed, builds, layers, criteria } = validate("full", "bedtwin");
  const rows = criteria.map(({ title, result, basis, interval, required, passed }) => [
    title,
    result,
    basis,
    interval,
    `${required}: ${passed ? "met" : "**missed**"}`,
  ]);
  return [
    `\`bedtwin validate ${campaign} --seed ${seed}\`: ${builds} builds, ${layers.toLocaleString("en")} layers.`,
    table(["Measure", "Result", "From", "95% interval", "Target"], rows),
  ].join("\n\n");
}

function validate(campaign: keyof typeof SEEDS, model: string): Validation {
  const out = mkdtempSync(join(tmpdir(), "bedtwin-results-"));
  const flags = [
    "--model",
    model,
    "--seed",
    `${SEEDS[campaign]}`,
    "--timeout",
    "300",
    "--out",
    out,
    "--json",
  ];
  const stdout = stdoutOf("dist/cli.js", "validate", campaign, ...flags);
  rmSync(out, { recursive: true });
  const result: Validation = JSON.parse(stdout);
  if (result.failures?.length !== 0) throw new Error(`The campaign with ${model} did not finish: ${stdout}`);
  return result;
}
