import {
  combineSpans,
  dilateSpans,
  type GreyImage,
  mapSpans,
  type Phase,
  type Spans,
  SUPPORT,
  SURFACE_DEFECTS,
  type SurfaceDefect,
  uniteSpans,
} from "@bedtwin/scene";
import { Camera, Random, randomMachine, Simulation } from "@bedtwin/synth-data";
import { addDistractions } from "./distractions.ts";
import { randomFaults } from "./random-faults.ts";
import { randomPlan } from "./random-plan.ts";
import { viewpointOf } from "./viewpoint.ts";

/** The side of every training frame. */
export const FRAME_PX = 256;

/** Layers in each build. The first is healthy, and lays the metal that the others' faults act on. */
const LAYERS = 3;

/** Stale powder this bright cannot be told from fresh, so only the bare parts in it show a short feed. */
const UNSEEN_STALE = 0.97;
const AROUND_BARE_METAL_PX = 6;

/** With less dust than this, old metal shines like new. */
const UNSEEN_DUST = 0.35;

export interface TrainingDefect {
  kind: SurfaceDefect;
  spans: Spans;
  /** False for one too faint or thin to demand of a network. */
  visible: boolean;
}

export interface TrainingFrame {
  /** Seen from above, with the recoater travelling along the rows, either way. */
  bed: GreyImage;
  phase: Phase;
  /** Freshly melted metal of parts, without supports. Empty after a recoat. */
  metal: Spans;
  defects: TrainingDefect[];
}

/** Labelled frames without end, from short builds that each have their own machine, look, parts and faults. */
export function* trainingFrames(seed: number): Generator<TrainingFrame, never> {
  for (let build = 0; ; build++) yield* framesOfBuild(new Random(seed, "training-build", build));
}

function* framesOfBuild(random: Random): Generator<TrainingFrame, void> {
  const plain = random.chance(0.08);
  const view = plain
    ? "overhead"
    : random.pick(["overhead", "askew", "askew", "oblique", "oblique"] as const);
  const machine = randomMachine(random, { gridPx: FRAME_PX, view, plain });
  const plan = randomPlan(random, machine, LAYERS);
  const seed = random.integer(0, 2 ** 31);
  const faults = randomFaults(random, plan);
  const { name, layerUm } = plan;
  const simulation = new Simulation(
    { name, seed, machine, layerUm, dose: 1, parts: [], faults, actions: [] },
    plan,
  );
  const camera = new Camera(machine, seed);
  const viewpoint = viewpointOf(machine, view);
  const planned = viewpoint.mask(partsOf(plan.reference(1)));

  const photograph = (): TrainingFrame => {
    const { phase } = simulation.surface;
    const bed = viewpoint.image(camera.photograph(simulation.surface)[0].image);
    const buried = phase === "recoat" ? planned : new Uint16Array();
    const hidden = plain ? new Uint16Array() : addDistractions(bed, buried, random);
    const shown = (spans: Spans): Spans =>
      combineSpans(viewpoint.mask(spans), hidden, (a, b) => (a && !b ? 1 : 0));
    const defects = defectsOf(simulation, camera).map((defect) => ({
      ...defect,
      spans: shown(defect.spans),
    }));
    const metal = shown(partsOf(simulation.labels().melted));
    return { bed, phase, metal, defects: defects.filter(({ spans }) => spans.length > 0) };
  };

  simulation.recoat();
  simulation.expose();
  if (random.chance(0.6)) yield photograph();
  while (!simulation.outcome) {
    simulation.recoat();
    yield photograph();
    if (simulation.outcome) return;
    simulation.expose();
    if (!oldMetalLooksFresh(simulation)) yield photograph();
  }
}

/** On some looks nobody could tell a part that missed its powder from one just melted, so no label would be fair. */
function oldMetalLooksFresh(simulation: Simulation): boolean {
  const { powder, uncoveredDust } = simulation.plan.machine.look;
  const alike = powder.stale > UNSEEN_STALE || uncoveredDust < UNSEEN_DUST;
  return alike && simulation.labels().marks.some(({ kind }) => kind === "short-feed");
}

/** For each kind, what stands out and what does not. Call it straight after photographing. */
function defectsOf(simulation: Simulation, camera: Camera): TrainingDefect[] {
  const { plan } = simulation;
  const { marks } = simulation.labels();
  return SURFACE_DEFECTS.flatMap((kind) => {
    const all = marks.filter((mark) => mark.kind === kind).map(({ spans }) => spans);
    if (all.length === 0) return [];
    // The lumps of a torn strip are judged together.
    const masks = kind === "debris" ? [uniteSpans(all)] : all;
    const [clear, faint]: Spans[][] = [[], []];
    for (const spans of masks) {
      if (kind === "short-feed" && plan.machine.look.powder.stale > UNSEEN_STALE) {
        const near = dilateSpans(partsOf(plan.reference(1)), plan.grid, AROUND_BARE_METAL_PX);
        clear.push(combineSpans(spans, near, (a, b) => a && b));
        faint.push(spans);
      } else {
        (camera.isVisible(spans) ? clear : faint).push(spans);
      }
    }
    const visible = uniteSpans(clear);
    return [
      { kind, spans: visible, visible: true },
      { kind, spans: combineSpans(uniteSpans(faint), visible, (a, b) => (b ? 0 : a)), visible: false },
    ];
  });
}

function partsOf(spans: Spans): Spans {
  return mapSpans(spans, (value) => (value < SUPPORT ? 1 : 0));
}
