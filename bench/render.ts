import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import {
  countPixels,
  type GreyImage,
  imageToBed,
  type Machine,
  planBuild,
  rawMmPerPx,
  toPx,
} from "@bedtwin/scene";
import { Camera, loadScenario, Simulation, type Surface } from "@bedtwin/synth-data";
import { beamOf, GREY, lightField } from "../packages/synth-data/src/camera/lighting.ts";
import { condaProgram } from "../scripts/conda.ts";
import { type Row, row } from "./row.ts";

const LAYER = 12;
const RUNS = 40;
const BLOCK_PX = 128;

/** Thirty-six parts, six of them still supports, with every kind of surface defect at once. */
const BUSY_PLATE = {
  parts: Array.from({ length: 36 }, (_, at) => ({
    ...(at % 2
      ? { shape: "box", sizeMm: [24, 12, 5], rotateDeg: 10 * at }
      : { shape: "cylinder", diameterMm: 18, heightMm: 5 }),
    at: [35 + 36 * (at % 6), 35 + 36 * Math.floor(at / 6)],
    raiseMm: at < 6 ? 2 : 0,
  })),
  faults: [
    ...[52, 126, 200].map((atMm) => ({ kind: "streak", fromLayer: 2, atMm, widthMm: 2 })),
    { kind: "hopping", layer: LAYER, atMm: 170, lengthMm: 30 },
    { kind: "short-feed", layer: LAYER, dose: 0.6, atMm: 180, widthMm: 60 },
    { kind: "debris", layer: LAYER, at: [125, 90], sizeMm: 6 },
    { kind: "spatter", layer: LAYER, part: 15 },
    { kind: "warp", fromLayer: 2, part: 10, umPerLayer: 10 },
  ],
};

/** From the state of the bed after exposure to a finished raw frame, at the best of many runs on each side. */
export async function benchRender(): Promise<Row[]> {
  const python = condaProgram("python");
  return [
    await compare(python, "render", BUSY_PLATE, 2),
    await compare(python, "render-jsj100", { ...BUSY_PLATE, machine: "jsj100" }, null),
    await compare(python, "render-demo", "demo", 2),
  ];
}

async function compare(
  python: string,
  name: string,
  source: string | object,
  target: number | null,
): Promise<Row> {
  const scenario = await loadScenario(source);
  const simulation = new Simulation(scenario, await planBuild(scenario));
  while (simulation.layersBuilt < LAYER) {
    simulation.recoat();
    simulation.expose();
  }
  const { surface, plan } = simulation;
  const camera = new Camera(plan.machine, scenario.seed);
  const [{ image }] = camera.photograph(surface);
  // The first runs go to compiling, and to growing the heap from which each new frame is taken.
  const times = Array.from({ length: 5 * RUNS }, () => {
    const start = performance.now();
    camera.photograph(surface);
    return performance.now() - start;
  });

  const folder = mkdtempSync(join(tmpdir(), "bedtwin-bench-"));
  try {
    writeScene(folder, plan.machine, surface);
    const script = fileURLToPath(new URL("render-peer/render.py", import.meta.url));
    const peerMs = Number(execFileSync(python, [script, folder], { encoding: "utf8" }));
    checkAlike(image, { ...image, data: readFileSync(join(folder, "peer.bin")) });
    const busy = countPixels(surface.disturbed) / (plan.grid.width * plan.grid.height);
    return row({
      name,
      peer: "NumPy and OpenCV",
      target,
      oursMs: Math.min(...times),
      peerMs,
      detail: `a ${image.width}×${image.height} frame of ${plan.parts.length} parts, which with any defects cover ${Math.round(100 * busy)}% of the bed; we use one core, and the peer one or all, whichever is quicker`,
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The surface, and the maps of light and lens, which neither side makes anew for each frame. */
function writeScene(folder: string, machine: Machine, surface: Surface): void {
  const { camera, look, recoater } = machine;
  const { grid, material, soot, heightUm } = surface;
  const light = Float32Array.from(lightField(machine, look.light.lamps), (value) => value / GREY);
  const lens = new Float32Array(2 * light.length);
  const toBed = imageToBed(camera);
  const place = new Float64Array(2);
  for (let at = 0; at < light.length; at++) {
    toBed((at % camera.widthPx) + 0.5, Math.floor(at / camera.widthPx) + 0.5, place);
    lens[2 * at] = place[0] * grid.width - 0.5;
    lens[2 * at + 1] = place[1] * grid.height - 0.5;
  }
  for (const [name, values] of Object.entries({ material, soot, heightUm, light, lens })) {
    writeFileSync(join(folder, `${name}.bin`), values);
  }
  const specks = surface.specks
    .map(({ at, diameterUm }) => ({ px: toPx(grid, at).map(Math.floor), diameterUm }))
    .filter(({ px: [x, y] }) => x >= 0 && y >= 0 && x < grid.width && y < grid.height);
  const scene = {
    grid,
    camera,
    look,
    runs: RUNS,
    beam: beamOf(look.light.lamps),
    grainPx: look.powder.grainMm / rawMmPerPx(machine),
    strokeAlongRows: recoater.direction.endsWith("x"),
    specks: specks.map(({ px: [x, y] }) => y * grid.width + x),
    speckShares: specks.map(({ diameterUm }) => Math.min(1, 2 * (diameterUm / (1000 * grid.mmPerPx)) ** 2)),
  };
  writeFileSync(join(folder, "scene.json"), JSON.stringify(scene));
}

/** The two draw different random numbers, so they are compared by the brightness of large blocks. */
function checkAlike(ours: GreyImage, peers: GreyImage): void {
  const [a, b] = [ours, peers].map(({ width, height, data }) => {
    const columns = Math.ceil(width / BLOCK_PX);
    const sums = new Float64Array(columns * Math.ceil(height / BLOCK_PX));
    data.forEach((grey, at) => {
      sums[Math.floor(at / width / BLOCK_PX) * columns + Math.floor((at % width) / BLOCK_PX)] += grey;
    });
    return sums;
  });
  const difference = a.reduce((sum, value, at) => sum + Math.abs(value / b[at] - 1), 0) / a.length;
  if (!(difference < 0.025)) {
    throw new Error(
      `The two frames differ by ${(100 * difference).toFixed(1)}%, so their times cannot be compared`,
    );
  }
}
