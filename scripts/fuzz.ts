// Gives spoilt STL, OBJ, 3MF, CLI and ILT files to the readers, the repairs and the slicer. Anything but finite numbers
// or a one-line InputError is a finding, as is a case that passes the caps on time and memory in fuzz/child.ts.
// Usage: npx tsx scripts/fuzz.ts [FOLDER] [--minutes N] [--format F...] [--seed N] [--out DIR]
import { mkdirSync, mkdtempSync, readdirSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Child, startChild } from "@bedtwin/runtime";
import { Command, Option } from "commander";
import { OVER } from "./fuzz/cap.ts";
import type { Format } from "./fuzz/cases.ts";
import type { Fuzzer } from "./fuzz/child.ts";

const FORMATS: Format[] = ["stl", "obj", "3mf", "cli", "ilt"];
const BATCH = 100;
const MOST_FINDINGS = 20;
/** A larger file would take the time of many small cases, and reach no more of the code. */
const LARGEST_SEED_BYTES = 210_000;

const command = new Command()
  .argument("[folder]", "real files to start from, besides ours")
  .addOption(new Option("--format <name...>").choices(FORMATS).default(FORMATS))
  .option("--minutes <n>", "of CPU time, for each format", Number, 10)
  .option("--seed <n>", "the same seed gives the same cases", Number, 1)
  .option("--out <dir>", "where to keep the findings", tmpdir())
  .parse();
const flags = command.opts<{ format: Format[]; minutes: number; seed: number; out: string }>();
mkdirSync(flags.out, { recursive: true });
const folder = mkdtempSync(join(flags.out, "bedtwin-fuzz-"));

const start = (): Child<Fuzzer> =>
  startChild("fuzzer", fileURLToPath(new URL("fuzz/child.ts", import.meta.url)));

for (const format of flags.format) {
  const realFiles = command.args
    .flatMap((real) => readdirSync(real).map((name) => join(real, name)))
    .filter((file) => file.toLowerCase().endsWith(`.${format}`) && statSync(file).size <= LARGEST_SEED_BYTES)
    .sort();
  const total = { sliced: 0, refused: 0, cpuSeconds: 0, findings: 0 };
  const found = (where: string, problem: string): void => {
    console.log(`${where}: ${problem}`);
    total.findings++;
    process.exitCode = 1;
  };
  let child = start();
  for (
    let first = 0;
    total.cpuSeconds < 60 * flags.minutes && total.findings < MOST_FINDINGS;
    first += BATCH
  ) {
    const before = new Set(readdirSync(folder));
    try {
      const tally = await child.call.run({
        format,
        seed: flags.seed,
        first,
        count: BATCH,
        realFiles,
        folder,
      });
      for (const key of ["sliced", "refused", "cpuSeconds"] as const) total[key] += tally[key];
      for (const { file, problem } of tally.findings) found(file, problem);
    } catch (error) {
      const { message } = error as Error;
      const cap = Object.entries(OVER).find(([signal]) => message.includes(signal))?.[1];
      const left = readdirSync(folder).filter((name) => !before.has(name));
      found(left.map((name) => join(folder, name)).join(", "), cap ? `went past ${cap}` : message);
      await child.stop();
      child = start();
    }
  }
  await child.stop();
  const { sliced, refused, cpuSeconds, findings } = total;
  console.log(
    `${format}: ${sliced + refused} cases passed (${sliced} sliced, ${refused} refused) in ${cpuSeconds.toFixed(0)} CPU seconds; ${findings} findings.`,
  );
}
