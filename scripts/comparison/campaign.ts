import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Table } from "@bedtwin/training";
import type { MeasureName, Validation } from "@bedtwin/validation";
import { outOf } from "../scores/score.ts";

/** Nothing was trained or tuned on it. */
const SEED = 7000;

const SHARES: Partial<Record<MeasureName, string>> = {
  layerAccuracy: "Accuracy",
  layerPrecision: "Precision",
  layerRecall: "Recall",
  metalIou: "IoU of metal",
};

/** The whole monitor with each model, over OPC UA, in the `quick` campaign. */
export function campaignTable(models: readonly string[]): Table {
  const results = models.map(validate);
  const rows = results.map(({ measures, falseAlarms, falsePauses }, at) => [
    models[at],
    ...Object.keys(SHARES).map((name) => measures[name as MeasureName].value?.toFixed(3) ?? ""),
    outOf(measures.withinTwoLayers.count, measures.withinTwoLayers.of),
    falseAlarms,
    falsePauses,
  ]);
  return {
    title: `The monitor, by layer: \`validate quick --seed ${SEED}\`, ${results[0].layers} layers`,
    columns: [
      "Model",
      ...Object.values(SHARES),
      "Faults found in two layers",
      "False alarms",
      "False pauses",
    ],
    rows,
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
