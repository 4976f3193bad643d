import { type GreyImage, type Phase, type Scenario, countPixels } from "@bedtwin/scene";
import { type FaultSpec, isCameraFault, Random, type Simulation, stepTo } from "@bedtwin/synth-data";
import type { Sign } from "./api.ts";
import { type DrillCase, signOf } from "./drill-file.ts";
import type { DrillPlate } from "./drill-plate.ts";
import { defectsOn, type OperatorScreen } from "./operator-screen.ts";

/** How long a fault that grows is followed. */
const FOLLOWED_LAYERS = 20;
/** A fault may fall where it does not show, such as soot on a part at the bed's edge. */
const TRIES = 10;

/** A simulation that stands at a moment when a case shows plainly, and its frames. */
export interface ExampleCase {
  simulation: Simulation;
  beds: GreyImage[];
}

/** Undefined if the case never shows by itself. A healthy bed is shown in `healthyPhase`. */
export function findExampleCase(
  plate: DrillPlate,
  screen: OperatorScreen,
  subject: Pick<DrillCase, "faults">,
  seed: number,
  healthyPhase: Phase = "recoat",
): ExampleCase | undefined {
  const sign = signOf(subject);
  const phase = sign === "nothing" ? healthyPhase : phaseOf(sign);
  // The plan's outline reveals a frame's layer, so the layer must not depend on the answer.
  const [first, last] = plate.layers;
  const wanted = new Random(seed, "shown").integer(Math.ceil((first + last) / 2), last);
  for (let tried = seed; tried < seed + TRIES; tried++) {
    const clearest =
      sign === "nothing"
        ? first
        : clearestLayer(plate, plate.scenarioFor(subject.faults, tried, first), sign, phase);
    if (!clearest) continue;
    const layer = Math.max(wanted, clearest - first + 1);
    const simulation = plate.buildBelow(
      plate.scenarioFor(subject.faults, tried, first + layer - clearest),
      layer,
    );
    if (!stepTo(simulation, { layer, phase, attempt: 1 }) || !showsAlone(simulation, sign)) continue;
    const beds = screen.photograph(simulation);
    const seen = simulation.truth().filter(({ firstVisibleLayer }) => firstVisibleLayer !== null);
    if (sign === "nothing" || seen.some(({ kind }) => kind === sign)) return { simulation, beds };
  }
  return undefined;
}

/** The phase in which a sign is easiest to see. A camera's faults hardly show on even powder. */
export function phaseOf(sign: Sign): Phase {
  return ["spatter", "deviation", "nothing"].includes(sign) || isCameraFault(sign) ? "exposure" : "recoat";
}

/** A layer in which the sign has had time to grow, and which is well before anything else joins it. */
function clearestLayer(
  plate: DrillPlate,
  scenario: Scenario<FaultSpec>,
  sign: Sign,
  phase: Phase,
): number | undefined {
  const simulation = plate.buildBelow(scenario, plate.layers[0]);
  const showing: number[] = [];
  let largestPx = 0;
  for (let layer = plate.layers[0]; stepTo(simulation, { layer, phase, attempt: 1 }); layer++) {
    // The hollow of a short feed takes layers to fill, and what is left of it is no example.
    const areaPx = defectsOn(simulation).reduce((sum, { spans }) => sum + countPixels(spans), 0);
    if (showing.length > 0 && areaPx < 0.8 * largestPx) break;
    largestPx = Math.max(largestPx, areaPx);
    if (showsAlone(simulation, sign)) showing.push(layer);
    else if (showing.length > 0) break;
    if (showing.length === FOLLOWED_LAYERS) break;
  }
  return showing[Math.floor(0.75 * showing.length)];
}

function showsAlone(simulation: Simulation, sign: Sign): boolean {
  const { layer } = simulation.surface;
  const ofCamera = simulation
    .truth()
    .filter(({ kind, lastLayer }) => isCameraFault(kind) && lastLayer === layer);
  const kinds = [...defectsOn(simulation), ...ofCamera].map(({ kind }) => kind);
  return kinds.every((kind) => kind === sign) && (kinds.length > 0 || sign === "nothing");
}
