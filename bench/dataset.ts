import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { planBuild } from "@bedtwin/scene";
import { loadScenario, Simulation } from "@bedtwin/synth-data";
import { condaProgram } from "../scripts/conda.ts";
import { checkPeer, RECIPE, steppingMs, writeStates } from "./render-peer/states.ts";
import { residentMb } from "./resident.ts";
import { medianMs, type Row, row } from "./row.ts";

const CLI = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const PEER = fileURLToPath(new URL("render-peer/dataset.py", import.meta.url));

const COUNT = 2000;

/** Whole commands, from their start to the last file. */
export async function benchDataset(): Promise<Row[]> {
  const python = condaProgram("python");
  const cores = availableParallelism();
  const oursMs = (await dataset({ recipe: RECIPE, count: COUNT, workers: cores })).ms / COUNT;
  const drawingMs = await inScratch(async (folder) => {
    const expected = await writeStates(folder);
    const out = join(folder, "out");
    const { ms } = await run(python, [PEER, folder, out, COUNT, cores]);
    await checkPeer(out, expected);
    return ms / COUNT;
  });
  const bedMs = (await steppingMs()) / cores;
  const detail =
    `a sample of a 1280×1024 frame and five masks, as one of ${COUNT} on ${cores} cores. The peer has no simulator, and is charged ` +
    `the ${bedMs.toFixed(1)} ms that ours takes at its quickest; given the beds for nothing, the ratio is ${(drawingMs / oursMs).toFixed(2)}`;
  return [
    row({ name: "dataset", peer: "NumPy and OpenCV", target: 2, oursMs, peerMs: drawingMs + bedMs, detail }),
  ];
}

/** Each worker takes some seconds to start and to compile, however many there are, so this compares their steady pace. */
export async function benchDatasetWorkers(): Promise<Row[]> {
  const [one, two] = [
    await dataset({ count: COUNT, workers: 1 }),
    await dataset({ count: COUNT, workers: 2 }),
  ];
  const detail =
    `a sample of the default recipe with two workers, from 30% to 90% of ${COUNT}. ` +
    `The whole command takes ${(two.ms / 1000).toFixed(1)} s against ${(one.ms / 1000).toFixed(1)} s, a ratio of ${(one.ms / two.ms).toFixed(2)}`;
  return [
    row({
      name: "dataset-workers",
      peer: "one worker",
      target: 1.8,
      oursMs: two.steadyMs,
      peerMs: one.steadyMs,
      detail,
    }),
  ];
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
        recipe: { framePx: 96 },
        count,
        workers: 2,
        formats: "masks,coco,webdataset",
        watch: true,
      })
    ).peakMb;
  const [few, many] = [await peakMb(1000), await peakMb(10_000)];
  const detail = `peak resident memory of all processes, with 96² frames: ${few.toFixed(0)} MB for 1,000 samples, ${many.toFixed(0)} MB for 10,000`;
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

function dataset({
  count,
  workers,
  recipe = {},
  scenario,
  formats = "masks",
  watch,
}: Order): Promise<Usage & { steadyMs: number }> {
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
    const usage = await run(
      process.execPath,
      [CLI, "dataset", ...(scenario ? [saved("tall.json", scenario)] : []), ...args],
      watch,
    );
    return { ...usage, steadyMs: steadyMs(join(flags.out, "images")) };
  });
}

/** The time from one image to the next, between 30% and 90% of them. */
function steadyMs(images: string): number {
  const names = readdirSync(images, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".png"),
  );
  const times = names.map((name) => statSync(join(images, name)).mtimeMs).sort((a, b) => a - b);
  const [first, last] = [0.3, 0.9].map((share) => Math.floor(share * times.length));
  return (times[last] - times[first]) / (last - first);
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
