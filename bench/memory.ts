import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { planBuild } from "@bedtwin/scene";
import { loadScenario, Simulation } from "@bedtwin/synth-data";
import { runBuild } from "@bedtwin/validation";
import { inScratch, residentMb } from "./command.ts";
import { squareMachine } from "./machine.ts";
import type { Row } from "./row.ts";

const [EARLY, LATE] = [300, 3000];

/** The section changes in every layer. The bed is small, so that ten times the layers take little time. */
const SCENARIO = {
  layerUm: 20,
  machine: squareMachine({ bedMm: 64, gridPx: 192, cameraPx: [320, 240] }),
  parts: [{ shape: "cylinder", diameterMm: 36, topDiameterMm: 20, heightMm: 61 }],
};

/** What is held early in a build against what is held ten times as many layers in. A ratio of 1 is no growth. */
export async function benchMemory(): Promise<Row[]> {
  setFlagsFromString("--expose-gc");
  const collect: () => void = runInNewContext("gc");
  const liveMb = (): number => {
    // The second collection waits for the first to free its buffers.
    collect();
    collect();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return (heapUsed + arrayBuffers) / 1e6;
  };

  const simulated: number[] = [];
  const scenario = await loadScenario(SCENARIO);
  const simulation = new Simulation(scenario, await planBuild(scenario));
  for (let layer = 1; layer <= LATE; layer++) {
    simulation.recoat();
    simulation.expose();
    simulation.photograph();
    if (layer === EARLY || layer === LATE) simulated.push(liveMb());
  }

  const [live, resident]: number[][] = [[], []];
  await inScratch((store) =>
    runBuild(SCENARIO, {
      store,
      observeOnly: true,
      onResult({ layer, phase }) {
        if (phase !== "exposure" || (layer !== EARLY && layer !== LATE)) return;
        live.push(liveMb());
        resident.push(residentMb(process.pid));
      },
    }),
  );
  return [
    growth("memory-simulation", simulated, 0.95, "live heap and buffers of the simulation"),
    growth("memory-monitor", live, 0.95, "live heap and buffers of a run's monitor"),
    growth(
      "memory-run",
      resident,
      0.8,
      "resident memory of a run's processes, with garbage that is yet to be collected",
    ),
  ];
}

function growth(name: string, [earlyMb, lateMb]: number[], target: number, what: string): Row {
  const detail = `${what}: ${earlyMb.toFixed(1)} MB at layer ${EARLY}, ${lateMb.toFixed(1)} MB at layer ${LATE}`;
  return { name, peer: `itself at layer ${EARLY}`, ratio: earlyMb / lateMb, target, detail };
}
