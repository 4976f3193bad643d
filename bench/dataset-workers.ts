import { datasetCommand } from "./dataset-command.ts";
import { type Row, row } from "./row.ts";

/** Each worker takes some seconds to start and to compile, so larger sets give better ratios. */
const COUNT = 2000;

/** Each side runs once, for a minute or half of one. */
export async function benchDatasetWorkers(): Promise<Row[]> {
  const [one, two] = [
    await datasetCommand({ count: COUNT, workers: 1 }),
    await datasetCommand({ count: COUNT, workers: 2 }),
  ];
  const detail = `the whole command for ${COUNT} samples of the default recipe, with two workers; one worker keeps ${(one.cpuMs / one.ms).toFixed(2)} cores busy, and two keep ${(two.cpuMs / two.ms).toFixed(2)}`;
  return [
    row({ name: "dataset-workers", peer: "one worker", target: 1.8, oursMs: two.ms, peerMs: one.ms, detail }),
  ];
}
