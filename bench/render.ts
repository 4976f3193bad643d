import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { countPixels, planBuild } from "@bedtwin/scene";
import { Camera, loadScenario, Simulation } from "@bedtwin/synth-data";
import { condaProgram } from "../scripts/conda.ts";
import { inScratch } from "./command.ts";
import { checkAlike, writeMachine, writeSurface } from "./render-peer/scene.ts";
import { interleavedMs, medianMs, type Row, row } from "./row.ts";

const LAYER = 12;
const PEER = fileURLToPath(new URL("render-peer/render.py", import.meta.url));

/** In its turn, each side draws one frame to fill the caches and then times so many. The first turns go to compiling. */
const RUNS = { turns: 9, frames: 7, warmingTurns: 6 };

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

/** From the state of the bed after exposure to a finished raw frame, in medians on each side. */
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
  const [oursMs, ...peersMs] = await inScratch(async (folder) => {
    writeMachine(folder, plan.machine);
    writeSurface(folder, "bed", surface);
    const peer = spawn(python, [PEER, folder, String(RUNS.frames)], { stdio: ["pipe", "pipe", "inherit"] });
    const answers = createInterface(peer.stdout)[Symbol.asyncIterator]();
    const peerOn = (threads: number) => async (): Promise<number> => {
      peer.stdin.write(`${threads}\n`);
      const { value, done } = await answers.next();
      if (done) throw new Error("The NumPy peer has stopped");
      return Number(value);
    };
    const ours = (): Promise<number> => medianMs(RUNS.frames, () => camera.photograph(surface));
    try {
      await interleavedMs(RUNS.warmingTurns, ours);
      const times = await interleavedMs(RUNS.turns, ours, peerOn(1), peerOn(availableParallelism()));
      checkAlike(image, { ...image, data: readFileSync(join(folder, "peer.bin")) });
      return times;
    } finally {
      peer.stdin.end();
    }
  });
  const busy = countPixels(surface.disturbed) / (plan.grid.width * plan.grid.height);
  return row({
    name,
    peer: "NumPy and OpenCV",
    target,
    oursMs,
    peerMs: Math.min(...peersMs),
    detail: `a ${image.width}×${image.height} frame of ${plan.parts.length} parts, which with any defects cover ${Math.round(100 * busy)}% of the bed; we use one core, and the peer takes ${peersMs[0].toFixed(1)} ms on one and ${peersMs[1].toFixed(1)} ms on all`,
  });
}
