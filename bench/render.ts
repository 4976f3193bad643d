import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { countPixels, planBuild } from "@bedtwin/scene";
import { Camera, loadScenario, Simulation } from "@bedtwin/synth-data";
import { condaProgram } from "../scripts/conda.ts";
import { checkAlike, writeMachine, writeSurface } from "./render-peer/scene.ts";
import { type Row, row } from "./row.ts";

const LAYER = 12;
const RUNS = 40;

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
    writeMachine(folder, plan.machine);
    writeSurface(folder, "bed", surface);
    const script = fileURLToPath(new URL("render-peer/render.py", import.meta.url));
    const peerMs = Number(execFileSync(python, [script, folder, String(RUNS)], { encoding: "utf8" }));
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
