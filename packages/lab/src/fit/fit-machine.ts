import { BedView, cornersOf } from "@bedtwin/monitor";
import { type GreyImage, type Machine, machineSchema } from "@bedtwin/scene";
import { corrected, firstGuess } from "./correct.ts";
import {
  compareLooks,
  type LookComparison,
  measureLook,
  type Setting,
  type Shot,
  worstError,
} from "./measure/look.ts";
import { type MetalOptions, readBuild } from "./read-build.ts";
import { sampleFrames } from "./sample.ts";
import { photographTwin } from "./twin.ts";

/** With at least this many frames, every third is kept from the fit to check it. */
const ENOUGH_TO_CHECK = 4;

/** Stripes that turn by 67° have faced every way about equally after 8 layers, and roughly after 3. */
const LAYERS_OF_STRIPES = [8, 3, 1];

/** A round draws about this many pixels at most. Small frames can afford more rounds. */
const ROUND_PX = 17_000_000;
const [FEWEST_ROUNDS, MOST_ROUNDS] = [4, 6];

/** Powder whose grain varies more than this over the bed is told apart from the twin's at a glance. */
const UNEVEN_GRAIN = 1.6;

export interface FitOptions extends MetalOptions {
  /** The profile's name; `fitted` by default. */
  name?: string;
  /** A folder of references, or one file for every frame. By default a `references` folder beside the frames. */
  reference?: string;
  /** The bed's width; 250 by default. */
  bedMm?: number;
  /** `x` by default. */
  recoatAxis?: "x" | "y";
  /** x and y of the bed's corners in a frame, clockwise from the top left. By default the frame is the bed. */
  corners?: readonly number[];
}

export interface MachineFit {
  machine: Machine;
  /** How many frames there were, and which were used. With none to check, `measures` are of those fitted. */
  frames: { found: number; fitted: string[]; checked: string[] };
  /** Where the look of metal comes from. */
  metal: "references" | "model" | "default";
  measures: LookComparison;
  notes: string[];
  /** A real frame, the twin's frame of the same parts, and what was measured where. */
  example: { real: Shot; twin: GreyImage; setting: Setting };
}

/** Finds a machine whose frames look like those in a folder, or like one frame. */
export async function fitMachine(source: string, options: FitOptions = {}): Promise<MachineFit> {
  const corners = options.corners && cornersOf(options.corners);
  const { found, frames, notes } = await sampleFrames(source, options.reference);
  const [{ image, reference }] = frames;
  const view = new BedView(image, options.bedMm ?? 250, corners, reference);
  const blank = blankMachine(view, options, corners);
  const { shots, setting, origin, notes: more } = await readBuild(frames, view, blank.camera, options);
  notes.push(...more);
  const { cells } = setting.layout;

  const kept = (_: unknown, index: number): boolean => shots.length >= ENOUGH_TO_CHECK && index % 3 === 1;
  const used = (_: unknown, index: number): boolean => !kept(_, index);
  const fitted = shots.filter(used);
  const checked = shots.filter(kept);
  const real = measureLook(fitted, setting);
  const section = real.metal && middleOf(fitted).section;
  const framePx = image.width * image.height;
  const layers = section ? (LAYERS_OF_STRIPES.find((count) => count * framePx <= ROUND_PX) ?? 1) : 1;
  const rounds = section && framePx * 8 <= ROUND_PX ? MOST_ROUNDS : FEWEST_ROUNDS;
  let machine = firstGuess(blank, real, cells, Math.min(layers, fitted.length) >= 3);
  for (let round = 0; round < rounds; round++) {
    const twin = measureLook(photographTwin(machine, section, layers, round), setting);
    if (!section && worstError(compareLooks(real, twin)) < 0.02) break;
    machine = corrected(machine, real, twin, cells);
  }

  const example = middleOf(checked.length > 0 ? checked : fitted);
  const twins = photographTwin(machine, section && example.section, layers, rounds);
  const target = checked.length > 0 ? measureLook(checked, setting) : real;
  if (real.grain.unevenness > UNEVEN_GRAIN) {
    const times = real.grain.unevenness.toFixed(1);
    notes.push(
      `The real grain varies ${times} times in strength over the bed. The twin's is even, at its mean.`,
    );
  }
  const files = shots.map(({ file }) => file);
  return {
    machine,
    frames: { found, fitted: files.filter(used), checked: files.filter(kept) },
    metal: section ? origin : "default",
    measures: compareLooks(target, measureLook(twins, setting)),
    notes,
    example: { real: example, twin: twins[0].image, setting },
  };
}

function blankMachine(
  { frame, grid }: BedView,
  options: FitOptions,
  corners?: Machine["camera"]["corners"],
): Machine {
  const { name = "fitted", bedMm = 250, recoatAxis = "x" } = options;
  const { width, height } = frame;
  return machineSchema.parse({
    name,
    bedMm: [bedMm, Number((grid.height * grid.mmPerPx).toPrecision(6)), 300],
    gridPx: grid.width,
    recoater: { direction: `+${recoatAxis}` },
    gasFlow: recoatAxis === "x" ? "-y" : "-x",
    camera: {
      widthPx: width,
      heightPx: height,
      corners: corners ?? cornersOf([0, 0, width, 0, width, height, 0, height]),
    },
  });
}

/** The shot in the middle of those that show parts, or of all. */
function middleOf(shots: readonly Shot[]): Shot {
  const some = shots.some(({ section }) => section) ? shots.filter(({ section }) => section) : shots;
  return some[some.length >> 1];
}
