import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Validation } from "@bedtwin/validation";
import { outOf } from "../scores/score.ts";
import type { ComparisonRow } from "./row.ts";

/** Nothing was trained or tuned on it. */
const SEED = 7000;

/** The whole monitor with each model, over OPC UA, in the `quick` campaign. */
export function campaignRow(models: readonly string[]): ComparisonRow {
  const cells = models.map((model) => {
    const { count, of } = validate(model).measures.withinTwoLayers;
    return [model, outOf(count, of)];
  });
  return {
    measure: `Faults found in two layers: \`validate quick --seed ${SEED}\``,
    byModel: Object.fromEntries(cells),
  };
}

function validate(model: string): Validation {
  const out = mkdtempSync(join(tmpdir(), "bedtwin-comparison-"));
  const flags = ["--model", model, "--seed", `${SEED}`, "--timeout", "300", "--out", out, "--json"];
  // A monitor that fails the campaign exits with 1, and still has its figures.
  const { stdout } = spawnSync(process.execPath, ["dist/cli.js", "validate", "quick", ...flags], {
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
    maxBuffer: 2 ** 26,
  });
  rmSync(out, { recursive: true });
  const result: Validation = JSON.parse(stdout);
  if (result.failures?.length !== 0) throw new Error(`The campaign with ${model} did not finish: ${stdout}`);
  return result;
}
