import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { encodeFramePng, planBuild, Rectifier } from "@bedtwin/scene";
import { loadScenario, Simulation } from "@bedtwin/synth-data";
import { bedtwin, inScratch } from "./command.ts";
import { row, type Row } from "./row.ts";

const LAYERS = 32;
const LIMIT_MS = 5 * 60_000;

/** The whole command with its defaults, from reading the frames to the end of the quick campaign. */
export function benchTeach(): Promise<Row[]> {
  return inScratch(async (folder) => {
    const scenario = await loadScenario("three-parts");
    const plan = await planBuild(scenario);
    const simulation = new Simulation({ ...scenario, faults: [] }, plan);
    const { grid, machine } = plan;
    const rectifier = new Rectifier(machine.camera, grid);
    mkdirSync(join(folder, "healthy"));
    for (let layer = 1; layer <= LAYERS; layer++) {
      for (const [phase, step] of [
        ["recoat", "recoat"],
        ["exposure", "expose"],
      ] as const) {
        simulation[step]();
        const frame = rectifier.rectify(simulation.photograph()[0].image);
        writeFileSync(join(folder, "healthy", `layer${layer}_${phase}.png`), encodeFramePng(frame));
      }
    }
    const bed = ["--bed-mm", grid.width * grid.mmPerPx, "--recoat-axis", machine.recoater.direction.at(-1)!];
    const { ms, cpuMs, peakMb } = await bedtwin(["train", "healthy", ...bed], { folder, watch: true });
    const detail = `${2 * LAYERS} healthy frames of ${grid.width}² in both phases; ${Math.round(cpuMs / 1000)} CPU-s, ${Math.round(peakMb)} MB`;
    return [row({ name: "teach", peer: "five minutes", target: 1, oursMs: ms, peerMs: LIMIT_MS, detail })];
  });
}
