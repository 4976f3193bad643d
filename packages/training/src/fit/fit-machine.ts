import type { BedCalibration, BuildJob } from "@bedtwin/monitor";
import { type GreyImage, InputError, type Machine, machineSchema } from "@bedtwin/scene";
import { correctLook, firstGuess } from "./adjust-look.ts";
import { withoutParts } from "./clean-frames.ts";
import { findJpegQuality } from "./measure/jpeg.ts";
import {
  compareLooks,
  FIT_MEASURES,
  FIT_TOLERANCE,
  type MeasuredLook,
  type LookComparison,
  measureLook,
  type BuildConditions,
  type FrameWithParts,
  worstError,
} from "./measure/look.ts";
import { RunningStats, thinOut } from "./measure/statistics.ts";
import { photographTwin } from "./photograph-twin.ts";
import { type PhotographedBuild, type MetalOptions, readBuild } from "./read-build.ts";
import { type FolderFlags, type FrameSample, sampleFrames } from "./sample.ts";

/** With at least this many frames, every third is kept from the fit to check it. */
const ENOUGH_TO_CHECK = 4;

/** Stripes that turn by 67° have faced every way about equally after 8 layers, and roughly after 3. */
const LAYERS_OF_STRIPES = [8, 3, 1];

/** A round draws about this many pixels at most. Small frames can afford more rounds. */
const ROUND_PX = 17_000_000;
const [FEWEST_ROUNDS, MOST_ROUNDS] = [4, 12];
const NEAR_ENOUGH = { powder: 0.02, metal: 0.05 };

/** A profile keeps this many real frames to draw on. */
export const MOST_BACKGROUNDS = 8;

/** Powder whose grain varies more than this over the bed is told apart from the twin's at a glance. */
const UNEVEN_GRAIN = 1.6;

/** With less of a frame than this under powder, the rest is likely the chamber or a defect. */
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
  /** Real frames of clean powder to draw on. None if the frames are all after exposure. */
  backgrounds: GreyImage[];
  notes: string[];
  /** A real frame, the twin's frame of the same parts, and what was measured where. */
  example: { real: FrameWithParts; twin: GreyImage; setting: BuildConditions };
}

/** Finds a machine whose frames look like those in a folder, or like one frame. */
export async function fitMachine(source: string, options: FitOptions = {}): Promise<MachineFit> {
  const sample = await sampleFrames(source, options);
  const look = await fitLook(sample, options);
  const { machine, fitted, checked, target, setting, model, layers } = look;
  const { layout } = setting;
  let backgrounds: GreyImage[] = [];
  if (sample.phase === "exposure" && sample.hasBothPhases) {
    const { frames } = await sampleFrames(source, { ...options, phase: "recoat" }, MOST_BACKGROUNDS);
    backgrounds = frames
      .map(({ image }) => image)
      .filter(({ data }) => data.length === model.image.data.length);
  } else if (sample.phase !== "exposure" && !model.section) {
    const most = Math.max(...fitted.map(powderOf));
    const clean = fitted.filter(
      (shot) => sample.phase !== "recoat" || powderOf(shot) >= MOSTLY_POWDER * most,
    );
    const some = thinOut(clean, MOST_BACKGROUNDS);
    backgrounds = sample.phase === "recoat" ? some.map(({ image }) => image) : await cleanFrames(look, some);
  }

  const example = typicalFrameOf(checked.length > 0 ? checked : fitted);
  const subject = model.section ? example : model;
  const twins = await photographTwin(machine, subject, layout, layers, MOST_ROUNDS, backgrounds);
  const notes = [...sample.notes, ...look.notes];
  const bedLike = layout.cells.field(
    (cell) => layout.powder[cell] || (layout.odd[cell] && layout.spread[cell]),
  );
  if (!sample.job.origins?.corners && RunningStats.of(bedLike).mean < MOSTLY_POWDER) {
    notes.push(
      "The frames seem to show the chamber too. Give --corners, or it hides the edges of the twin's bed.",
    );
  }
  if (backgrounds.length === 0 && target.grain.unevenness > UNEVEN_GRAIN) {
    const times = target.grain.unevenness.toFixed(1);
    notes.push(`The real grain is ${times} times as strong in places as in others. The twin's is even.`);
  }
  const [fittedFiles, checkedFiles] = [fitted, checked].map((shots) => shots.map(({ file }) => file));
  return {
    machine,
    frames: { found: sample.found, fitted: fittedFiles, checked: checkedFiles },
    metal: model.section ? look.origin : "default",
    measures: compareLooks(target, measureLook(twins, setting)),
    backgrounds,
    notes,
    example: { real: example, twin: twins.at(-1)!.image, setting },
  };
}

interface FittedLook extends PhotographedBuild, ReturnType<typeof split> {
  machine: Machine;
  /** The frame whose parts the twin built, and how many layers of them. */
  model: FrameWithParts;
  layers: number;
}

/** Moves a machine's look, round by round, until its frames measure as the sample's do. */
export async function fitLook(sample: FrameSample, options: FitOptions): Promise<FittedLook> {
  const { phase, job } = sample;
  const blank = blankMachine(job, options.name);
  const build = await readBuild(sample, blank.camera, { ...options, phase });
  const { setting } = build;
  const lots = split(build.shots, setting, build.notes);
  const { fitted, real } = lots;
  const [{ image }] = fitted;
  const jpegQuality = await findJpegQuality(image, blank.look.sensor);
  if (jpegQuality) blank.look.sensor.jpegQuality = jpegQuality;

  const model = real.metal ? typicalFrameOf(fitted) : { ...fitted[0], section: undefined };
  const layers = LAYERS_OF_STRIPES.find((count) => count * image.data.length <= ROUND_PX) ?? 1;
  const isSmall = (model.section ? layers : 1) * image.data.length <= ROUND_PX / 2;
  let machine = firstGuess(blank, real, setting.layout, Math.min(layers, fitted.length) >= 3);
  let best = { machine, error: Infinity };
  for (let round = 0; round < (isSmall ? MOST_ROUNDS : FEWEST_ROUNDS); round++) {
    const twin = measureLook(await photographTwin(machine, model, setting.layout, layers, round), setting);
    const comparison = compareLooks(real, twin);
    // A better fit of the metal's other measures must not come at the cost of the powder's measures or the metal's
    // contrast.
    const error = Math.max(
      worstError(comparison, FIT_MEASURES),
      Math.min(FIT_TOLERANCE, worstError(comparison) / 3),
    );
    if (error <= best.error) best = { machine, error };
    if (worstError(comparison) < NEAR_ENOUGH[model.section ? "metal" : "powder"]) break;
    machine = correctLook(machine, real, twin, setting.layout, round);
  }
  return { ...build, ...lots, machine: isSmall ? best.machine : machine, model, layers };
}

/** These frames without their parts. */
export async function cleanFrames(
  { machine, setting }: FittedLook,
  shots: FrameWithParts[],
): Promise<GreyImage[]> {
  const clean: GreyImage[] = [];
  for (const [seed, shot] of shots.entries()) {
    const [bare] = await photographTwin(machine, { ...shot, section: undefined }, setting.layout, 1, seed);
    clean.push(withoutParts(shot, bare.image, setting.layout));
  }
  return clean;
}

/** Keeps every third frame from the fit to check it, and measures both sets. */
function split(
  shots: PhotographedBuild["shots"],
  setting: BuildConditions,
  notes: string[],
): Record<"fitted" | "checked", PhotographedBuild["shots"]> & Record<"real" | "target", MeasuredLook> {
  if (shots.length >= ENOUGH_TO_CHECK) {
    const fitted = shots.filter((_, index) => index % 3 !== 1);
    const checked = shots.filter((_, index) => index % 3 === 1);
    const [real, target] = [fitted, checked].map((some) => measureLook(some, setting));
    const apart = worstError(compareLooks(target, real), FIT_MEASURES);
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
function typicalFrameOf(shots: readonly FrameWithParts[]): FrameWithParts {
  const ranked = shots.toSorted((a, b) => powderOf(b) - powderOf(a));
  const withParts = ranked.filter(({ section }) => section);
  return withParts[withParts.length >> 1] ?? ranked[0];
}

function powderOf({ cover }: FrameWithParts): number {
  return cover.powder.reduce((sum, is) => sum + is);
}
