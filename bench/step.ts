import { planBuild } from "@bedtwin/scene";
import { loadScenario, Simulation } from "@bedtwin/synth-data";
import { medianMs, type Row, row } from "./row.ts";

/** A build of each kind: healthy, with faults growing, on the fine grid, and with a third of the plate melted. */
const BUILDS: Record<string, string | object> = {
  healthy: "healthy",
  demo: "demo",
  jsj100: "short-feed-gap",
  "full-plate": {
    parts: Array.from({ length: 100 }, () => ({ shape: "cylinder", diameterMm: 16, heightMm: 10 })),
  },
};

/** Stepping the state through a whole layer, slicing included, against drawing one frame of it. */
export async function benchStep(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [name, source] of Object.entries(BUILDS)) {
    const scenario = await loadScenario(source);
    const simulation = new Simulation(scenario, await planBuild(scenario));
    const oursMs = await medianMs(150, () => {
      simulation.recoat();
      simulation.expose();
    });
    const peerMs = await medianMs(15, () => simulation.photograph());
    rows.push(
      row({
        name: `step-${name}`,
        peer: "drawing one frame",
        target: 1,
        oursMs,
        peerMs,
        detail: "one layer",
      }),
    );
  }
  return rows;
}
