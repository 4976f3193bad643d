import { DEFAULT_DOSE, gridOf, type Machine, type Phase, shiftSpans } from "@bedtwin/scene";
import { Random, randomMachine, randomPlan, Simulation } from "@bedtwin/synth-data";
import { defectsOf } from "../samples/defect-labels.ts";
import { trainingFaults } from "../samples/training-faults.ts";
import { TRAINING_SEEDS, type TrainingFrame } from "../samples/training-frames.ts";
import { cutTile, lightingOfTile, outlineInTile, pickTile, type RealBed, type Tile } from "./real-beds.ts";

const LAYERS = 3;

/** The share of builds whose metal has the look that was measured, where one was. */
const OWN_METAL = 0.7;

/** A user's healthy frames of one phase, and the machine that was fitted to them. */
export interface RealCamera {
  beds: RealBed[];
  phase: Phase;
  machine: Machine;
  hasMeasuredMetal: boolean;
}

/** One tile of a real frame as it is, and then that tile with the parts and faults of a short build drawn on it. */
export function* drawnFrames(
  camera: RealCamera,
  seed: number,
  build: number,
): Generator<TrainingFrame, void> {
  const { beds, phase } = camera;
  const random = new Random(seed, "taught-build", phase, build);
  const bed = random.pick(beds);
  const tile = pickTile(bed, random);
  const lighting = lightingOfTile(bed, tile);
  const size = { width: tile.sidePx, height: tile.sidePx, mmPerPx: 1 };
  const metal = shiftSpans(bed.metal, size, -tile.left, -tile.top);
  yield { bed: cutTile(bed.image, tile), phase, lighting, metal, defects: [] };

  const machine = machineOfTile(camera, tile, random);
  const backgrounds = [bed, random.pick(beds)].map(({ clean }) => cutTile(clean, tile));
  const plan = { ...randomPlan(random, machine, LAYERS), backgrounds };
  const { name, layerUm } = plan;
  const scenario = { name, seed: random.integer(...TRAINING_SEEDS), machine, layerUm, dose: DEFAULT_DOSE };
  const simulation = new Simulation(
    { ...scenario, faults: trainingFaults(random, plan), parts: [], actions: [] },
    plan,
  );
  const photograph = (): TrainingFrame => {
    const [frame] = simulation.photograph();
    const labels = simulation.frameLabels("raw");
    const defects = defectsOf(labels, plan.reference(1), machine.look);
    return { bed: frame.image, phase: frame.phase, lighting, metal: labels.parts, defects };
  };
  simulation.recoat();
  while (!simulation.outcome) {
    // Old metal that missed its powder can look just melted, so no label of it would be fair.
    const isStarved = simulation.labels().marks.some(({ kind, walls }) => kind === "short-feed" && !walls);
    simulation.expose();
    if (!isStarved && (phase === "exposure" || simulation.layersBuilt === 1)) yield photograph();
    if (simulation.outcome) return;
    simulation.recoat();
    if (phase === "recoat" || simulation.layersBuilt === 1) yield photograph();
  }
}

/** The frames show what powder looks like, and perhaps metal. How defects look is drawn at random. */
function machineOfTile({ machine, hasMeasuredMetal }: RealCamera, tile: Tile, random: Random): Machine {
  const { mmPerPx } = gridOf(machine);
  const any = randomMachine(random, { gridPx: tile.sidePx, view: "overhead", plain: false, mmPerPx });
  const { powder, sensor, chamber, melt } = machine.look;
  return {
    ...any,
    look: {
      ...any.look,
      powder: { ...any.look.powder, grey: powder.grey, grain: powder.grain },
      melt: hasMeasuredMetal && random.chance(OWN_METAL) ? melt : any.look.melt,
      chamber: { ...chamber, outline: outlineInTile(machine, tile) },
      sensor,
    },
  };
}
