import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { serveParent } from "@bedtwin/runtime";
import { InputError, modelStack, readModel } from "@bedtwin/scene";
import { Random } from "@bedtwin/synth-data";
import { capProcess } from "./cap.ts";
import { type Format, randomCase } from "./cases.ts";

export interface Batch {
  format: Format;
  seed: number;
  first: number;
  count: number;
  realFiles: string[];
  /** Each case lies here while it runs, and stays if it is a finding or kills the process. */
  folder: string;
}

export interface Tally {
  sliced: number;
  refused: number;
  cpuSeconds: number;
  findings: { file: string; problem: string }[];
}

export interface Fuzzer {
  run(batch: Batch): Promise<Tally>;
}

const startTask = capProcess({ megabytes: 1000, cpuSeconds: 10 });

/** Reads, repairs, measures and draws a file, as `slice` does. */
async function slice(file: string, random: Random): Promise<void> {
  const model = await readModel(file);
  const stack = modelStack(model, { pixels: 64 });
  const pictures = stack.pictures();
  const numbers = [stack.boundsMm, stack.heightsMm, pictures.originMm, pictures.grid.mmPerPx].flat(2);
  assert(numbers.every(Number.isFinite), "a bound or a height is not finite");
  const [min, max] = model.solid.boundsMm;
  // Rounding grows with the distance from the origin, and a wall of one track reaches past the bounds.
  const slackMm = 0.1 + 1e-9 * Math.max(1, ...[min, max].flat().map(Math.abs));
  const boxMm2 = (max[0] - min[0] + slackMm) * (max[1] - min[1] + slackMm);
  for (let left = 4; left > 0; left--) {
    const { layer, areaMm2, supportAreaMm2 = 0 } = stack.measure(random.pick(stack.heightsMm));
    assert(Number.isFinite(areaMm2 + supportAreaMm2), "an area is not finite");
    assert(areaMm2 <= 1.001 * boxMm2, "an area is larger than the bounds");
    if (layer) pictures.reference(layer);
  }
}

serveParent({
  async run({ format, seed, first, count, realFiles, folder }) {
    const start = process.cpuUsage();
    const real = realFiles.map((file) => readFileSync(file));
    const tally: Tally = { sliced: 0, refused: 0, cpuSeconds: 0, findings: [] };
    for (let index = first; index < first + count; index++) {
      const random = new Random(seed, format, index);
      const file = join(folder, `${seed}-${index}.${format}`);
      startTask();
      writeFileSync(file, randomCase(random, format, real));
      try {
        await slice(file, random);
        tally.sliced++;
      } catch (error) {
        if (!(error instanceof InputError && /^.{1,600}$/.test(error.message))) {
          tally.findings.push({ file, problem: String(error).slice(0, 200) });
          continue;
        }
        tally.refused++;
      }
      rmSync(file);
    }
    const { user, system } = process.cpuUsage(start);
    return { ...tally, cpuSeconds: (user + system) / 1e6 };
  },
} satisfies Fuzzer);
