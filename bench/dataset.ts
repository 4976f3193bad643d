import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { planBuild } from "@bedtwin/scene";
import { loadScenario, Simulation } from "@bedtwin/synth-data";
import { condaProgram } from "../scripts/conda.ts";
import { checkPeer, RECIPE, writeStates } from "./render-peer/states.ts";
import { residentMb } from "./resident.ts";
import { medianMs, type Row, row } from "./row.ts";

const CLI = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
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
    const { ms } = await run(python, [PEER, folder, out, COUNT.peer, cores]);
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
        formats: "coco,webdataset",
        watch: true,
      })
    ).peakMb;
  const [few, many] = [await peakMb(1000), await peakMb(10_000)];
  const detail = `peak resident memory of all processes, with 64² frames: ${few.toFixed(0)} MB for 1,000 samples, ${many.toFixed(0)} MB for 10,000`;
  return [
    { name: "dataset-memory", peer: "itself with 1,000 samples", ratio: few / many, target: 0.9, detail },
  ];
}

interface Usage {
  ms: number;
  peakMb: number;
}

interface Order {
  count: number;
  workers: number;
  recipe?: object;
  scenario?: object;
  formats?: string;
  watch?: boolean;
}

function dataset({ count, workers, recipe = {}, scenario, formats = "masks", watch }: Order): Promise<Usage> {
  return inScratch(async (folder) => {
    const saved = (name: string, data: object): string => {
      writeFileSync(join(folder, name), JSON.stringify(data));
      return join(folder, name);
    };
    const flags = {
      count,
      workers,
      format: formats,
      recipe: saved("recipe.json", recipe),
      out: join(folder, "out"),
    };
    const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
    return run(
      process.execPath,
      [CLI, "dataset", ...(scenario ? [saved("tall.json", scenario)] : []), ...args],
      watch,
    );
  });
}

async function run(program: string, args: (string | number)[], watch = false): Promise<Usage> {
  const start = performance.now();
  const running = promisify(execFile)(program, args.map(String), {
    env: { ...process.env, PYTHONDONTWRITEBYTECODE: "1" },
  });
  let peakMb = 0;
  const timer = watch
    ? setInterval(() => (peakMb = Math.max(peakMb, residentMb(running.child.pid!))), 100)
    : undefined;
  await running.finally(() => clearInterval(timer));
  return { ms: performance.now() - start, peakMb };
}

async function inScratch<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "bedtwin-bench-"));
  return use(folder).finally(() => rmSync(folder, { recursive: true }));
}
