import { availableParallelism } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { planBuild } from "@bedtwin/scene";
import { loadScenario, Simulation } from "@bedtwin/synth-data";
import { condaProgram } from "../scripts/conda.ts";
import { bedtwin, inScratch, measure, saved, type Usage } from "./command.ts";
import { checkPeer, RECIPE, writeStates } from "./render-peer/states.ts";
import { medianMs, type Row, row } from "./row.ts";

const PEER = fileURLToPath(new URL("render-peer/dataset.py", import.meta.url));

/** As many as two minutes allow. Starting takes each worker some seconds, so larger sets give better ratios. */
const COUNT = { peer: 1000, workers: 2000 };

/** Whole commands, from their start to the last file. */
export async function benchDataset(): Promise<Row[]> {
  const python = condaProgram("python");
  const cores = availableParallelism();
  const { ms: oursMs } = await dataset({ recipe: RECIPE, count: COUNT.peer, workers: cores });
  const peerMs = await inScratch(async (folder) => {
    const expected = await writeStates(folder);
    const out = join(folder, "out");
    const { ms } = await measure([python, PEER, folder, out, COUNT.peer, cores]);
    await checkPeer(out, expected);
    return ms;
  });
  const detail =
    `the whole command for ${COUNT.peer} samples, each a 1280×1024 frame and five masks, on ${cores} cores. ` +
    "The peer has no simulator: it is handed its beds ready made, while our time includes making them";
  return [row({ name: "dataset", peer: "NumPy and OpenCV", target: 2, oursMs, peerMs, detail })];
}

export async function benchDatasetWorkers(): Promise<Row[]> {
  const { ms: peerMs } = await dataset({ count: COUNT.workers, workers: 1 });
  const { ms: oursMs } = await dataset({ count: COUNT.workers, workers: 2 });
  const detail = `the whole command for ${COUNT.workers} samples of the default recipe, with two workers`;
  return [row({ name: "dataset-workers", peer: "one worker", target: 1.8, oursMs, peerMs, detail })];
}

export async function benchDatasetHeight(): Promise<Row[]> {
  const layer = 3000;
  const scenario = { parts: [{ shape: "cylinder", diameterMm: 30, topDiameterMm: 20, heightMm: 121 }] };
  const { ms: oursMs } = await dataset({
    scenario,
    recipe: { layers: [layer, layer] },
    count: 1,
    workers: 1,
  });
  const loaded = await loadScenario(scenario);
  const simulation = new Simulation(loaded, await planBuild(loaded));
  const layerMs = await medianMs(100, () => {
    simulation.recoat();
    simulation.photograph();
    simulation.expose();
    simulation.photograph();
  });
  const detail = `the command for one sample of layer ${layer} of a scenario; the peer's time is that of a usual layer, ${layer} times`;
  return [
    row({
      name: "dataset-layer-3000",
      peer: "drawing every layer",
      target: 1,
      oursMs,
      peerMs: layer * layerMs,
      detail,
    }),
  ];
}

export async function benchDatasetMemory(): Promise<Row[]> {
  const peakMb = async (count: number): Promise<number> =>
    (
      await dataset({
        recipe: { framePx: 64 },
        count,
        workers: 2,
        format: "coco,webdataset",
        watch: true,
      })
    ).peakMb;
  const [few, many] = [await peakMb(1000), await peakMb(10_000)];
  const detail = `peak resident memory of all processes, with 64² frames: ${few.toFixed(0)} MB for 1,000 samples, ${many.toFixed(0)} MB for 10,000`;
  return [
    { name: "dataset-memory", peer: "itself with 1,000 samples", ratio: few / many, target: 0.9, detail },
  ];
}

interface Order {
  count: number;
  workers: number;
  recipe?: object;
  scenario?: object;
  format?: string;
  watch?: boolean;
}

function dataset({ recipe = {}, scenario, watch, ...settings }: Order): Promise<Usage> {
  return inScratch((folder) => {
    const flags = { ...settings, recipe: saved(folder, "recipe", recipe), out: "out" };
    const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
    const scenarios = scenario ? [saved(folder, "tall", scenario)] : [];
    return bedtwin(["dataset", ...scenarios, ...args], { folder, watch });
  });
}
