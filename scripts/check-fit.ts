// Fits a machine to each set of real frames in FOLDER/real, and fails if its grain, light or part contrast is more than 15% off.
// Usage: npx tsx scripts/check-fit.ts FOLDER
import { join } from "node:path";
import { FIT_MEASURES, FIT_TOLERANCE, fitMachine, worstError } from "@bedtwin/training";
import { type MachineName, MACHINES } from "./scores/labels.ts";

/** `ornl/after-recoat` is left out: its lighting range runs from 7% to 25% between frames, and `fit` reports no match. */
const SETS = [
  "eos-m290/20210706",
  "eos-m290/20211026",
  "pblm/no-defect",
  "pblm/deformation-with-scratch",
  "ornl/after-exposure",
  "polito/no-defects",
  "ncku",
];

const MEASURES = [...FIT_MEASURES, "partSaturated", "partTexture", "partStripes"] as const;

const [shared] = process.argv.slice(2);
if (!shared) throw new Error("Usage: check-fit.ts FOLDER");

function print(verdict: string, set: string, ...cells: string[]): void {
  console.log(
    `${verdict.padEnd(5)}${set.padEnd(31)}${cells.map((cell) => cell.padEnd(23)).join("")}`.trimEnd(),
  );
}

print("", "real → twin", ...MEASURES, "metal, frames checked");
for (const set of SETS) {
  const { measures, metal, frames } = await fitMachine(
    join(shared, "real", set),
    MACHINES[set.split("/")[0] as MachineName],
  );
  const cells = MEASURES.map((measure) => {
    const match = measures[measure];
    if (!match) return "-";
    return `${match.real.toPrecision(3)} → ${match.twin.toPrecision(3)} ${(100 * (match.error ?? 0)).toFixed(0)}%`;
  });
  const passed = worstError(measures, FIT_MEASURES) <= FIT_TOLERANCE;
  print(passed ? "ok" : "FAIL", set, ...cells, `${metal}, ${frames.checked.length || "those fitted"}`);
  if (!passed) process.exitCode = 1;
}
