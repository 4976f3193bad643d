import { tuneHeapForFrames } from "@bedtwin/runtime";
import { runBuild } from "@bedtwin/validation";
import { inScratch } from "./command.ts";
import { type Row, row } from "./row.ts";

const LAYERS = 200;
const GOAL_PER_SECOND = 30;
/** Those that follow one another. The next frame is drawn meanwhile. */
const STAGES = ["simulate", "rectify", "analyse", "store"] as const;

/** The closed loop, in which the printer waits for the verdict on every frame. */
export async function benchLoop(): Promise<Row[]> {
  const { layersBuilt, layersPerSecond, timeMs } = await inScratch((store) =>
    runBuild("healthy", { layers: LAYERS, store, onStart: (run) => tuneHeapForFrames(run.pixelsPerFrame) }),
  );
  const perLayer = (ms: number): string => (ms / layersBuilt).toFixed(1);
  const stages = STAGES.map((stage) => `${stage} ${perLayer(timeMs[stage])}`);
  const linkMs = STAGES.reduce((left, stage) => left - timeMs[stage], timeMs.build);
  return [
    row({
      name: "loop",
      peer: `the goal of ${GOAL_PER_SECOND} layers a second`,
      target: 1,
      oursMs: timeMs.build / layersBuilt,
      peerMs: 1000 / GOAL_PER_SECOND,
      detail:
        `${layersPerSecond.toFixed(1)} layers a second over ${layersBuilt} layers of "healthy" on eos-m290, ` +
        `after ${(timeMs.startUp / 1000).toFixed(1)} s of start-up; ms a layer: ${stages.join(", ")}, ` +
        `OPC UA and waiting ${perLayer(linkMs)}; and meanwhile, render ${perLayer(timeMs.render)}`,
    }),
  ];
}
