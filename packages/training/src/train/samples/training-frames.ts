import { fitLighting, type Lighting } from "@bedtwin/monitor";
import {
  DEFAULT_DOSE,
  type GreyImage,
  type Look,
  MACHINES,
  NOTHING,
  type Phase,
  Rectifier,
  type Spans,
  subtractSpans,
  uniteSpans,
} from "@bedtwin/scene";
import { addDistractions, Random, randomMachine, randomPlan, Simulation } from "@bedtwin/synth-data";
import { addClods } from "./clods.ts";
import { defectsOf, type TrainingDefect } from "./defect-labels.ts";
import { addHarmlessMarks } from "./harmless-marks.ts";
import { addSlumpLines } from "./slump-lines.ts";
import { isSmudge, trainingFaults } from "./training-faults.ts";
import { withUnnamedMark } from "./unnamed-marks.ts";
import { randomZoom } from "./zoom.ts";

const FRAME_PX = 256;

/** Campaigns keep their simulations' seeds out of this range. */
export const TRAINING_SEEDS = [0, 2 ** 31] as const;

/** Layers in each build. The first lays the metal that the others' faults act on. */
const LAYERS = 3;

/** Stale powder this bright cannot be told from fresh, and with less dust than this, old metal shines like new. */
const UNSEEN_STALE = 0.97;
const UNSEEN_DUST = 0.35;

/** The share of recoated beds that get a mark of no known kind. */
const UNNAMED_MARKS = 0.07;

/** The share of builds with flat parts on flat powder, and of the rest whose frames always come with the one before. */
const PLAIN = 0.12;
const PAIRED = 0.33;

/** The share of lifelike builds that are free of clutter. */
const TIDY = { paired: 0.7, single: 0.17 };

/** The share of those in which defects have the default look. */
const USUAL_DEFECTS = 0.6;

/** The share of builds without a fault. Real frames are mostly sound, and the scores should allow for that. */
const SOUND = { plain: 0.5, lifelike: 0.22 };

/** The share of pits that are full of clods. */
const CLODS = 0.2;

/** The share of faulty builds whose powder has slumped along one side. */
const SLUMPED = 0.2;

/** The share of cluttered builds that are enlarged. */
const ZOOMED = 0.17;

const TIDY_VIEWS = ["overhead", "askew", "oblique", "oblique"] as const;
const VIEWS = ["overhead", "askew", "askew", "edge", "edge", "oblique", "oblique"] as const;
const PLAIN_VIEWS = ["overhead", "overhead", "askew"] as const;

export interface TrainingFrame {
  /** Seen from above, with the recoater travelling along the rows, either way. */
  bed: GreyImage;
  phase: Phase;
  /** Freshly melted metal of parts, without supports. Empty after a recoat. */
  metal: Spans;
  defects: TrainingDefect[];
  /** Given where parts may fill so much of the frame that it cannot be fitted, as they never do a whole bed. */
  lighting?: Lighting;
  /** The same bed in the phase before. */
  before?: { bed: GreyImage; lighting: Lighting };
  /** It holds faults that only the change from `before` shows. */
  needsBefore?: boolean;
  /** It shows a pit that is full of clods. */
  hasClods?: boolean;
  /** The chamber and its hardware, and freshly melted supports. Left out where nobody knows. */
  notBed?: Spans;
  supports?: Spans;
}

interface SyntheticFrame extends TrainingFrame {
  /** Before any enlargement. */
  mmPerPx: number;
}

/** So many labelled frames, from short builds that each have their own machine, look, parts and faults. */
export function trainingFrames(seed: number, count: number): TrainingFrame[] {
  return firstFrames(count, (build) => framesOfBuild(seed, build));
}

/** The frames of builds 0, 1 and so on, until there are so many. */
export function firstFrames(
  count: number,
  framesOf: (build: number) => Iterable<TrainingFrame>,
): TrainingFrame[] {
  const frames: TrainingFrame[] = [];
  for (let build = 0; frames.length < count; build++) frames.push(...framesOf(build));
  return frames.slice(0, count);
}

/** The frames of one build, which depend on no other. There are five at most, and at least one. */
export function* framesOfBuild(
  seed: number,
  build: number,
  sidePx = FRAME_PX,
): Generator<SyntheticFrame, void> {
  const random = new Random(seed, "training-build", build);
  const plain = random.chance(PLAIN);
  const isPaired = !plain && random.chance(PAIRED);
  const tidy = !plain && random.chance(isPaired ? TIDY.paired : TIDY.single);
  const view = random.pick(plain ? PLAIN_VIEWS : tidy ? TIDY_VIEWS : VIEWS);
  const drawn = randomMachine(random, { gridPx: sidePx, view, plain });
  const machine = tidy ? { ...drawn, look: withoutClutter(drawn.look, random) } : drawn;
  const plan = randomPlan(random, machine, LAYERS);
  const isSound = random.chance(plain ? SOUND.plain : SOUND.lifelike);
  const faults = isSound ? [] : trainingFaults(random, plan, isPaired);
  const { name, layerUm } = plan;
  const scenario = {
    name,
    seed: random.integer(...TRAINING_SEEDS),
    machine,
    layerUm,
    dose: DEFAULT_DOSE,
    faults,
  };
  const simulation = new Simulation({ ...scenario, parts: [], actions: [] }, plan);
  const rectifier = view === "oblique" ? new Rectifier(machine.camera, plan.grid) : undefined;
  const zoom = randomZoom(random, sidePx, tidy ? 0 : ZOOMED);
  const hasClods = !plain && random.chance(CLODS);
  const hasSlumped = !plain && !isSound && random.chance(SLUMPED);
  let buried: Spans = new Uint16Array();
  let last: TrainingFrame["before"];

  // Users often give frames that are only roughly rectified, so most stay askew, and the labels follow them.
  const photograph = (): SyntheticFrame => {
    const [{ image, phase }] = simulation.photograph();
    const bed = rectifier?.rectify(image) ?? image;
    const labels = simulation.frameLabels(rectifier ? "rectified" : "raw");
    const pitsOfClods = labels.defects.filter(({ walls }) => hasClods && walls);
    for (const pit of pitsOfClods) {
      pit.walls = subtractSpans(pit.spans, labels.parts);
      addClods(bed, pit.walls, new Random(seed, "training-clods", build));
    }
    const defects = defectsOf(labels, buried, machine.look);
    const taken = uniteSpans([labels.parts, labels.supports, labels.notBed]);
    if (hasSlumped) defects.push(...addSlumpLines(bed, taken, new Random(seed, "training-slump", build)));
    if (!plain && !tidy) {
      const underPowder = phase === "recoat" ? buried : NOTHING;
      addHarmlessMarks(bed, phase, underPowder, taken, new Random(seed, "training-marks", build));
      addDistractions(bed, underPowder, random, new Random(seed, "training-camera", build));
    }
    if (buried.length === 0) buried = labels.parts;
    const frame = zoom({
      bed,
      phase,
      metal: labels.parts,
      defects,
      supports: labels.supports,
      notBed: labels.notBed,
    });
    const before = last;
    // Parts may fill a small frame, so the lighting is that of the powder before they were melted.
    last = { bed: frame.bed, lighting: phase === "recoat" ? fitLighting(frame.bed) : before!.lighting };
    const marked =
      phase === "recoat" && random.chance(UNNAMED_MARKS) ? withUnnamedMark(frame, random) : frame;
    return {
      ...marked,
      lighting: last.lighting,
      before: faults.some(isSmudge) ? undefined : before,
      needsBefore: isPaired,
      mmPerPx: plan.grid.mmPerPx,
      hasClods: pitsOfClods.length > 0,
    };
  };

  simulation.recoat();
  const first = photograph();
  // A bare plate could pass for one large part after exposure.
  if (isShortOfPowder(simulation)) return void (yield first);
  simulation.expose();
  yield photograph();
  while (!simulation.outcome) {
    simulation.recoat();
    yield photograph();
    if (simulation.outcome) return;
    simulation.expose();
    const exposed = photograph();
    if (isPaired || !oldMetalLooksFresh(simulation)) yield exposed;
  }
}

/** A well-kept machine, on which the faintest defects can be learnt. Its window may still glare. */
function withoutClutter(drawn: Look, random: Random): Look {
  const { lip, raised, powder } = MACHINES["eos-m290"].look;
  const { stale, staleGrain, flecks } = powder;
  const look = random.chance(USUAL_DEFECTS)
    ? { ...drawn, lip, raised, powder: { ...drawn.powder, stale, staleGrain, flecks } }
    : drawn;
  return {
    ...look,
    chamber: {
      ...look.chamber,
      round: false,
      cornerMm: 0,
      boltHoles: 0,
      openHoles: false,
      hardware: 0,
      glare: random.pick([0, 0, 1, 3]),
    },
    powder: { ...look.powder, soot: random.between(0.25, 0.4) },
    sootShadows: { ...look.sootShadows, afterExposure: 0, afterRecoat: 0 },
    raised: { ...look.raised, brightness: random.pick([look.raised.brightness, random.between(0.6, 1)]) },
    ghosts: { contrast: 0, outline: 0, glints: 0 },
    melt: { ...look.melt, tones: [], skinTones: [] },
  };
}

/** On some looks one frame cannot tell a part that missed its powder from one just melted, so no label would be fair. */
function oldMetalLooksFresh(simulation: Simulation): boolean {
  const { powder, uncoveredDust } = simulation.plan.machine.look;
  return (powder.stale > UNSEEN_STALE || uncoveredDust < UNSEEN_DUST) && isShortOfPowder(simulation);
}

function isShortOfPowder(simulation: Simulation): boolean {
  return simulation.labels().marks.some(({ kind, walls }) => kind === "short-feed" && !walls);
}
