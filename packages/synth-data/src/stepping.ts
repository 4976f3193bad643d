// Ways to move a simulation on with no printer. They draw no frame.
import type { Moment } from "@bedtwin/scene";
import type { Simulation } from "./simulation.ts";

/** The next stroke of the recoater or the laser, as the scenario's script has it. Nothing, once the build has ended. */
export function step(simulation: Simulation): void {
  simulation.followScript();
  if (simulation.outcome) return;
  if (simulation.surface.phase === "exposure" || simulation.isRecoatScripted) simulation.recoat();
  else simulation.expose();
}

/** Steps until so many layers are built or the build ends. */
export function buildUpTo(simulation: Simulation, layers: number): void {
  while (!simulation.outcome && simulation.layersBuilt < layers) step(simulation);
}

/** Steps to a moment that is yet to come. False if the build ends without it. */
export function stepTo(simulation: Simulation, { layer, phase, attempt }: Moment): boolean {
  const { surface } = simulation;
  const isThere = (): boolean =>
    surface.layer === layer && surface.phase === phase && surface.attempt >= attempt;
  while (!isThere() && !simulation.outcome) step(simulation);
  return isThere();
}
