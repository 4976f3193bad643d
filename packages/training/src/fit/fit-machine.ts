import type { BedCalibration, BuildJob } from "@bedtwin/monitor";
import { type GreyImage, InputError, type Machine, machineSchema } from "@bedtwin/scene";
import { corrected, firstGuess } from "./adjust-look.ts";
import {
  compareLooks,
  FIT_TOLERANCE,
  type MeasuredLook,
  type LookComparison,
  measureLook,
  type Setting,
  type FrameWithParts,
  worstError,
} from "./measure/look.ts";
import { RunningStats } from "./measure/statistics.ts";
import { photographTwin } from "./photograph-twin.ts";
import { type PhotographedBuild, type MetalOptions, readBuild } from "./read-build.ts";
import { type FolderFlags, sampleFrames } from "./sample.ts";

/** With at least this many frames, every third is kept from the fit to check it. */
const ENOUGH_TO_CHECK = 4;

/** Stripes that turn by 67° have faced every way about equally after 8 layers, and roughly after 3. */
const LAYERS_OF_STRIPES = [8, 3, 1];

/** A round draws about this many pixels at most. Small frames can afford more rounds. */
const ROUND_PX = 17_000_000;
const [FEWEST_ROUNDS, MOST_ROUNDS] = [4, 6];
const NEAR_ENOUGH = 0.02;

/** Powder whose grain varies more than this over the bed is told apart from the twin's at a glance. */
const UNEVEN_GRAIN = 1.6;

/** With less of the frame than this under powder, the rest is likely the chamber. */
const MOSTLY_POWDER = 0.8;

export interface FitOptions extends MetalOptions, FolderFlags {
  /** The profile's name; `fitted` by default. */
  name?: string;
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
  example: { real: FrameWithParts; twin: GreyImage; setting: Setting };
}

/** Finds a machine whose frames look like those in a folder, or like one frame. */
export async function fitMachine(source: string, options: FitOptions = {}): Promise<MachineFit> {
  const { found, frames, phase, job, view, notes } = await sampleFrames(source, options);
  const [{ image }] = frames;
  const blank = blankMachine(job, options.name);
  const {
    shots,
    setting,
    origin,
    notes: more,
  } = await readBuild(frames, view, blank.camera, { ...options, phase });
  notes.push(...more);
  const { fitted, checked, real, target } = split(shots, setting, notes);

  const model = real.metal ? typicalOf(fitted) : { ...fitted[0], section: undefined };
  const { layout } = setting;
  const framePx = image.width * image.height;
  const layers = LAYERS_OF_STRIPES.find((count) => count * framePx <= ROUND_PX) ?? 1;
  const rounds = model.section && layers === LAYERS_OF_STRIPES[0] ? MOST_ROUNDS : FEWEST_ROUNDS;
  let machine = firstGuess(blank, real, layout.cells, Math.min(layers, fitted.length) >= 3);
  for (let round = 0; round < rounds; round++) {
    const twin = measureLook(await photographTwin(machine, model, layout, layers, round), setting);
    if (!model.section && worstError(compareLooks(real, twin)) < NEAR_ENOUGH) break;
    machine = corrected(machine, real, twin, layout);
  }

  const example = typicalOf(checked.length > 0 ? checked : fitted);
  const twins = await photographTwin(machine, model.section ? example : model, layout, layers, rounds);
  const bedLike = layout.cells.field(
    (cell) => layout.powder[cell] || (layout.odd[cell] && layout.spread[cell]),
  );
  if (!job.origins?.corners && RunningStats.of(bedLike).mean < MOSTLY_POWDER) {
    notes.push(
      "The frames seem to show the chamber too. Give --corners, or its walls lie on the twin's bed.",
    );
  }
  if (real.grain.unevenness > UNEVEN_GRAIN) {
    const times = real.grain.unevenness.toFixed(1);
    notes.push(`The real grain is ${times} times as strong in places as in others. The twin's is even.`);
  }
  return {
    machine,
    frames: { found, fitted: fitted.map(({ file }) => file), checked: checked.map(({ file }) => file) },
    metal: model.section ? origin : "default",
    measures: compareLooks(target, measureLook(twins, setting)),
    notes,
    example: { real: example, twin: twins.at(-1)!.image, setting },
  };
}

/** Keeps every third frame from the fit to check it, and measures both lots. */
function split(
  shots: PhotographedBuild["shots"],
  setting: Setting,
  notes: string[],
): Record<"fitted" | "checked", PhotographedBuild["shots"]> & Record<"real" | "target", MeasuredLook> {
  if (shots.length >= ENOUGH_TO_CHECK) {
    const fitted = shots.filter((_, index) => index % 3 !== 1);
    const checked = shots.filter((_, index) => index % 3 === 1);
    const [real, target] = [fitted, checked].map((some) => measureLook(some, setting));
    const apart = worstError(compareLooks(target, real));
    if (apart <= FIT_TOLERANCE) return { fitted, checked, real, target };
    notes.push(
      `A third of the frames differ from the rest by ${Math.round(100 * apart)}%, so no one profile matches both. ` +
        "All were fitted, and none is left to check with. Fit each build alone.",
    );
  }
  const real = measureLook(shots, setting);
  return { fitted: shots, checked: [], real, target: real };
}

function blankMachine({ grid, calibration, recoatDirection }: BuildJob, name = "fitted"): Machine {
  const bedMm = Number((grid.width * grid.mmPerPx).toPrecision(6));
  const { bedMm: _, recoatDirection: __, ...camera } = calibration as BedCalibration;
  const { data, error } = machineSchema.safeParse({
    name,
    bedMm: [bedMm, Number((grid.height * grid.mmPerPx).toPrecision(6)), 300],
    gridPx: grid.width,
    recoater: { direction: recoatDirection.padStart(2, "+") },
    gasFlow: recoatDirection.endsWith("x") ? "-y" : "-x",
    camera,
  });
  if (data) return data;
  const [{ path, message }] = error.issues;
  const bed = `A bed of ${grid.width}×${grid.height} pixels, ${bedMm} mm wide, fits no profile`;
  throw new InputError(
    "bad-bed",
    `${bed} (${path.join(".")}: ${message}). Check the frames, --corners and --bed-mm.`,
  );
}

/** Of the shots that show parts, the one with a middling amount; else the one that shows most powder. */
function typicalOf(shots: readonly FrameWithParts[]): FrameWithParts {
  const powderOf = ({ cover }: FrameWithParts): number => cover.powder.reduce((sum, is) => sum + is);
  const ranked = shots.toSorted((a, b) => powderOf(b) - powderOf(a));
  const withParts = ranked.filter(({ section }) => section);
  return withParts[withParts.length >> 1] ?? ranked[0];
}
