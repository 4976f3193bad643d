import { planBuild } from "@bedtwin/scene";
import { Simulation, loadScenario } from "@bedtwin/synth-data";

/** A machine so small that its frames cost next to nothing. */
export const BENCH_TOP = {
  name: "bench-top",
  bedMm: [60, 60, 50],
  gridPx: 120,
  recoater: { direction: "+x" },
  gasFlow: "-y",
  camera: {
    widthPx: 200,
    heightPx: 160,
    corners: [
      [40, 15],
      [160, 15],
      [175, 145],
      [25, 145],
    ],
  },
};

/** Two cylinders of ten layers. */
export async function simulate(changes = {}) {
  const scenario = await loadScenario({
    name: "pair",
    seed: 987_654_321,
    machine: BENCH_TOP,
    layerUm: 50,
    parts: [
      { id: 1, shape: "cylinder", diameterMm: 12, heightMm: 0.5, at: [18, 30] },
      { id: 2, shape: "cylinder", diameterMm: 12, heightMm: 0.5, at: [42, 30] },
    ],
    ...changes,
  });
  return new Simulation(scenario, await planBuild(scenario));
}
