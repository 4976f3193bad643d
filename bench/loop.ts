import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runBuild } from "@bedtwin/lab";
import { type Row, row } from "./row.ts";

const LAYERS = 200;
const GOAL_MS = 100;
const STAGES = ["simulate", "render", "rectify", "analyse", "store"] as const;

/** The closed loop, in which the printer waits for the verdict on every frame. */
export async function benchLoop(): Promise<Row[]> {
  const store = await mkdtemp(join(tmpdir(), "bedtwin-bench-"));
  try {
    const { layersBuilt, layersPerSecond, timeMs } = await runBuild("healthy", { layers: LAYERS, store });
    const stages = STAGES.map((stage) => `${stage} ${(timeMs[stage] / layersBuilt).toFixed(1)}`);
    const linkMs = STAGES.reduce((left, stage) => left - timeMs[stage], timeMs.build);
    return [
      row({
        name: "loop",
        peer: "the goal of 10 layers a second",
        target: null,
        oursMs: timeMs.build / layersBuilt,
        peerMs: GOAL_MS,
        detail:
          `${layersPerSecond.toFixed(1)} layers a second over ${layersBuilt} layers of "healthy" on eos-m290, ` +
          `after ${(timeMs.startUp / 1000).toFixed(1)} s of start-up; ms a layer: ${stages.join(", ")}, ` +
          `OPC UA and waiting ${(linkMs / layersBuilt).toFixed(1)}`,
      }),
    ];
  } finally {
    await rm(store, { recursive: true });
  }
}
