import { rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { condaProgram } from "../scripts/conda.ts";
import { inScratch, measure } from "./command.ts";
import { datasetCommand } from "./dataset-command.ts";
import { checkPeer, RECIPE, writeStates } from "./render-peer/states.ts";
import { interleavedMs, type Row, row } from "./row.ts";

const PEER = fileURLToPath(new URL("render-peer/dataset.py", import.meta.url));

/** Starting takes each worker some seconds, so larger sets give better ratios. */
const COUNT = 1000;
const ROUNDS = 3;

/** Whole commands, from their start to the last file. */
export async function benchDataset(): Promise<Row[]> {
  const python = condaProgram("python");
  const cores = availableParallelism();
  const [oursMs, peerMs] = await inScratch(async (folder) => {
    const expected = await writeStates(folder);
    const out = join(folder, "out");
    const ours = async (): Promise<number> =>
      (await datasetCommand({ recipe: RECIPE, count: COUNT, workers: cores })).ms;
    return interleavedMs(ROUNDS, ours, async () => {
      const { ms } = await measure([python, PEER, folder, out, COUNT, cores]);
      await checkPeer(out, expected);
      rmSync(out, { recursive: true });
      return ms;
    });
  });
  const detail =
    `the whole command for ${COUNT} samples, each a 1280×1024 frame and six masks, on ${cores} cores. ` +
    "The peer has no simulator: it is handed its beds ready made, while our time includes making them";
  return [row({ name: "dataset", peer: "NumPy and OpenCV", target: 2, oursMs, peerMs, detail })];
}
