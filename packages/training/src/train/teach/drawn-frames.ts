import { DEFAULT_DOSE, gridOf, type Machine, type Plan, shiftSpans, type Spans } from "@bedtwin/scene";
import { type FaultSpec, Random, randomMachine, randomPlan, Simulation } from "@bedtwin/synth-data";
import { defectsOf, type TrainingDefect } from "../samples/defect-labels.ts";
import { trainingFaults } from "../samples/training-faults.ts";
import { TRAINING_SEEDS, type TrainingFrame } from "../samples/training-frames.ts";
import { cutTile, lightingOfTile, outlineInTile, pickTile, type RealBed, type Tile } from "./real-beds.ts";
import type { RealCamera } from "./real-cameras.ts";

const LAYERS = 3;

/** The share of builds that get a defect of a kind which the old model sees wrongly, and how often to draw for one. */
const CONTRASTED = { share: 0.7, draws: 12 };

/** The share of builds whose metal has the look that was measured, where one was. */
const OWN_METAL = 0.7;

/** Tiles of the real frames as they are. Each frame has its turn. */
export function realTiles(
  { beds, phase }: RealCamera,
  seed: number,
  build: number,
  count: number,
): TrainingFrame[] {
  const random = new Random(seed, "taught-tiles", phase, build);
  return Array.from({ length: count }, (_, at) => {
    const bed = beds[(build * count + at) % beds.length];
    const { before, supports } = bed;
    const tile = pickTile(bed, random);
    return {
      bed: cutTile(bed.image, tile),
      phase,
      lighting: lightingOfTile(bed, tile),
      before: before && {
        bed: cutTile(before.bed, tile),
        lighting: lightingOfTile({ image: before.bed, lighting: before.lighting }, tile),
      },
      metal: cutMask(bed.metal, tile),
      supports: supports && cutMask(supports, tile),
      defects: defectsInTile(bed, tile),
    };
  });
}

/** One tile of a real frame, with the parts and faults of a short build drawn on it. */
export function* drawnFrames(
  camera: RealCamera,
  seed: number,
  build: number,
): Generator<TrainingFrame, void> {
  const { phase } = camera;
  const beds = camera.beds.filter(({ clean }) => clean);
  const random = new Random(seed, "taught-build", phase, build);
  const [bed, other] = [random.pick(beds), random.pick(beds)];
  const tile = pickTile(bed, random);
  const lighting = lightingOfTile(bed, tile);
  // A real defect may lie under what is drawn, or have been painted out with the parts.
  const unknown = [bed, other]
    .flatMap((each) => defectsInTile(each, tile))
    .map((each) => ({ ...each, visible: false }));

  const machine = machineOfTile(camera, tile, random);
  const backgrounds = [bed, other].map(({ clean }) => cutTile(clean!, tile));
  const plan = { ...randomPlan(random, machine, LAYERS), backgrounds };
  const { name, layerUm } = plan;
  const scenario = { name, seed: random.integer(...TRAINING_SEEDS), machine, layerUm, dose: DEFAULT_DOSE };
  const simulation = new Simulation(
    { ...scenario, faults: faultsFor(bed, plan, random), parts: [], actions: [] },
    plan,
  );
  const photograph = (): TrainingFrame => {
    const [frame] = simulation.photograph();
    const labels = simulation.frameLabels("raw");
    const defects = [...defectsOf(labels, plan.reference(1), machine.look), ...unknown];
    return { bed: frame.image, phase: frame.phase, lighting, metal: labels.parts, defects };
  };
  simulation.recoat();
  while (!simulation.outcome) {
    // Old metal that missed its powder can look just melted, so no label of it would be fair.
    const isStarved = simulation.labels().marks.some(({ kind, walls }) => kind === "short-feed" && !walls);
    simulation.expose();
    if (!isStarved) yield photograph();
    if (simulation.outcome) return;
    simulation.recoat();
    yield photograph();
  }
}

/** Unlearning a false streak tends to unlearn streaks, unless true ones are seen on the same powder. */
function faultsFor({ mistaken }: RealBed, plan: Plan, random: Random): FaultSpec[] {
  const wanted = mistaken.length > 0 && random.chance(CONTRASTED.share) ? random.pick(mistaken) : undefined;
  const cause = wanted === "super-elevation" ? "warp" : wanted;
  for (let draw = 1; ; draw++) {
    const faults = trainingFaults(random, plan);
    if (!cause || draw === CONTRASTED.draws || faults.some(({ kind }) => kind === cause)) return faults;
  }
}

function cutMask(spans: Spans, { left, top, sidePx }: Tile): Spans {
  return shiftSpans(spans, { width: sidePx, height: sidePx, mmPerPx: 1 }, -left, -top);
}

function defectsInTile({ defects }: RealBed, tile: Tile): TrainingDefect[] {
  return defects
    .map((each) => ({ ...each, spans: cutMask(each.spans, tile) }))
    .filter(({ spans }) => spans.length > 0);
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
