import { type GreyImage, isCameraFault, type Phase, type Scenario } from "@bedtwin/scene";
import type { FaultSpec, Simulation } from "@bedtwin/synth-data";
import type { Sign } from "./api.ts";
import { type DrillCase, signOf } from "./drill-file.ts";
import { defectsOn, type Screen } from "./screen.ts";
import { buildTo, type Stage } from "./stage.ts";

/** How long a fault that grows is left to do so. */
const RIPENING_LAYERS = 16;
/** A fault may fall where it does not show, such as soot on a part at the bed's edge. */
const TRIES = 4;

/** A simulation that stands at a moment when a case shows plainly, and its frames. */
export interface Specimen {
  simulation: Simulation;
  beds: GreyImage[];
}

/** Undefined if the case never shows by itself. A sound bed is shown in `soundPhase`. */
export function findSpecimen(
  stage: Stage,
  screen: Screen,
  subject: Pick<DrillCase, "faults">,
  seed: number,
  soundPhase: Phase = "recoat",
): Specimen | undefined {
  const sign = signOf(subject);
  const phase = sign === "nothing" ? soundPhase : phaseOf(sign);
  for (let attempt = 0; attempt < TRIES; attempt++) {
    const scenario = stage.cast(subject.faults, seed + attempt);
    const layer = sign === "nothing" ? stage.layers[1] : ripestLayer(stage, scenario, sign, phase);
    if (!layer) continue;
    const simulation = stage.buildBelow(scenario, layer);
    if (!stepTo(simulation, layer, phase) || !showsAlone(simulation, sign)) continue;
    const beds = screen.photograph(simulation);
    const seen = simulation.truth().filter(({ firstVisibleLayer }) => firstVisibleLayer !== null);
    if (sign === "nothing" || seen.some(({ kind }) => kind === sign)) return { simulation, beds };
  }
  return undefined;
}

/** The phase in which a sign is plainest. Even powder says little about a camera. */
export function phaseOf(sign: Sign): Phase {
  return ["spatter", "deviation", "nothing"].includes(sign) || isCameraFault(sign) ? "exposure" : "recoat";
}

/** The last layer, soon after the sign appears, in which nothing else has joined it. */
function ripestLayer(
  stage: Stage,
  scenario: Scenario<FaultSpec>,
  sign: Sign,
  phase: Phase,
): number | undefined {
  const simulation = stage.buildBelow(scenario, stage.layers[0]);
  const showing: number[] = [];
  for (let layer = stage.layers[0]; stepTo(simulation, layer, phase); layer++) {
    if (showsAlone(simulation, sign)) showing.push(layer);
    else if (showing.length > 0) break;
    if (showing.length === RIPENING_LAYERS) break;
  }
  return showing.at(-1);
}

function stepTo(simulation: Simulation, layer: number, phase: Phase): boolean {
  buildTo(simulation, phase === "exposure" ? layer : layer - 1);
  if (phase === "recoat" && !simulation.outcome) simulation.recoat();
  return simulation.surface.layer === layer && simulation.surface.phase === phase;
}

function showsAlone(simulation: Simulation, sign: Sign): boolean {
  const { layer } = simulation.surface;
  const ofCamera = simulation
    .truth()
    .filter(({ kind, lastLayer }) => isCameraFault(kind) && lastLayer === layer);
  const kinds = [...defectsOn(simulation), ...ofCamera].map(({ kind }) => kind);
  return kinds.every((kind) => kind === sign) && (kinds.length > 0 || sign === "nothing");
}
