import type { Simulation } from "./simulation.ts";

/** Steps until so many layers are built or the build ends. It draws no frame. */
export function buildUpTo(simulation: Simulation, layers: number): void {
  while (!simulation.outcome && simulation.layersBuilt < layers) {
    simulation.recoat();
    if (!simulation.outcome) simulation.expose();
  }
}
