// Builds that are made again with no printer and no monitor.
import { buildUpTo, Simulation, step, type TruthEvent } from "@bedtwin/synth-data";
import type { BuildTrial } from "./test-printer.ts";

/** With nobody to look, no frame is drawn, so this costs little. */
export function buildUnmonitored({ simulation: { scenario, plan }, layerCount }: BuildTrial): Simulation {
  const simulation = new Simulation(scenario, plan);
  buildUpTo(simulation, layerCount);
  return simulation;
}

/**
 * What happened in a trial. A fault is visible if the camera would have shown it as the machine had it set, or a
 * monitor could excuse its misses by dimming the camera or shutting it.
 */
export function truthOf({ simulation: seen, layerCount, isCameraChanged }: BuildTrial): TruthEvent[] {
  if (!isCameraChanged) return seen.truth();
  const recording = seen.recording();
  const actions = recording.actions.filter(({ action }) => action !== "set-exposure");
  const simulation = new Simulation({ ...recording, actions }, seen.plan);
  while (!simulation.outcome && simulation.layersBuilt < layerCount) {
    step(simulation);
    simulation.photograph();
  }
  return simulation.truth();
}
