import { statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import {
  type BedView,
  bitsOf,
  type BuildJob,
  type FrameSettings,
  ignoredZones,
  type NamedFrame,
  newJob,
  type OpenRecording,
  openRecording,
  readSettings,
  type RecordedJob,
  referencesIn,
  requireSettings,
  type SettingFlags,
  showsChamber,
  soleJob,
  viewOf,
  zoneCover,
} from "@bedtwin/monitor";
import { type GreyImage, InputError, type ReferenceImage, type Size, type Spans } from "@bedtwin/scene";
import { thinOut } from "./measure/statistics.ts";

/** The frames that are read hold about this many pixels. */
const BUDGET_PX = 56_000_000;
const MOST_FRAMES = 24;

export interface SampledFrame {
  file: string;
  layer: number;
  image: GreyImage;
  reference?: ReferenceImage;
  /** The frame of the phase before, if it was asked for and the folder has it. */
  before?: GreyImage;
}

export interface FrameSample {
  /** How many frames there were to choose from. */
  found: number;
  /** All of one size and phase, in layer order. Either all have a reference, or none. */
  frames: SampledFrame[];
  /** Undefined if nothing tells it. */
  phase?: NamedFrame["phase"];
  /** Whether the folder has frames of the other phase too. */
  hasBothPhases: boolean;
  /** Nobody has said where the bed lies in them. */
  showsChamber: boolean;
  job: BuildJob;
  view: BedView;
  /** What the config says not to judge, on the view's grid. */
  ignored?: Spans;
  /** Paints over those zones of a bed, as the monitor does before its network sees it. */
  cover(bed: GreyImage): GreyImage;
  notes: string[];
}

/** The flags that say how a folder of frames is read. */
export type FolderFlags = Omit<
  SettingFlags,
  "model" | "policy" | "annotation" | "nodeMap" | "webhook" | "retention"
>;

/**
 * Reads frames from all through a folder. Those that cannot be used are named, and their neighbours stand in.
 * Of a folder that has both phases, it takes the stated one, or else those after exposure.
 */
export async function sampleFrames(
  source: string,
  flags: FolderFlags,
  mostFrames = MOST_FRAMES,
  withBefore = false,
): Promise<FrameSample> {
  const settings = await readSettings({ ...flags, model: undefined });
  const { jobs, notes, close } = await openWithReferences(source, settings);
  try {
    const job = soleJob(jobs);
    requireSettings([job], ["phase"]);
    return await sample(job, mostFrames, withBefore, notes);
  } finally {
    close();
  }
}

/** A folder of frames may have its references beside it. */
function openWithReferences(source: string, settings: FrameSettings): Promise<OpenRecording> {
  const home = statSync(source, { throwIfNoEntry: false })?.isFile() ? dirname(source) : source;
  const beside = referencesIn(home) ? undefined : referencesIn(join(home, ".."));
  const references =
    settings.references ?? (beside && resolve(beside) !== resolve(home) ? beside : undefined);
  return openRecording(source, { ...settings, references });
}

async function sample(
  job: RecordedJob,
  mostFrames: number,
  withBefore: boolean,
  notes: string[],
): Promise<FrameSample> {
  const phase = job.phases.length > 1 ? (job.settings.phase ?? "exposure") : job.phases[0];
  const listed = job.frames.filter((frame) => frame.phase === phase && frame.lamp === job.frames[0].lamp);
  const paired = listed.filter((frame) => job.referenceName(frame));
  if (job.references && paired.length < listed.length)
    notes.push(
      `${listed.length - paired.length} of ${listed.length} frames have no reference in ${job.references.name}.`,
    );
  const candidates = paired.length > 0 ? paired : listed;
  const layout = await job.layout(thinOut(candidates, 8).concat(candidates));
  if (layout instanceof InputError) throw layout;

  const count = Math.max(2, Math.min(mostFrames, Math.floor(BUDGET_PX / (layout.width * layout.height))));
  const starts = thinOut([...candidates.keys()], count);
  const frames: SampledFrame[] = [];
  let firstFault: string | undefined;
  for (const [index, start] of starts.entries()) {
    for (const frame of candidates.slice(start, starts[index + 1])) {
      const { picture, fault } = await job.read(frame, bitsOf(job.settings, layout));
      const reference = await job.references?.of(frame, job.frames);
      if (picture.image && sizeOf(picture) === sizeOf(layout) && !(reference instanceof InputError)) {
        const earlier = withBefore ? job.frames.findLast((other) => isJustBefore(other, frame)) : undefined;
        const before = earlier && (await job.read(earlier, bitsOf(job.settings, layout))).picture.image;
        frames.push({
          file: basename(frame.name),
          layer: frame.layer,
          image: picture.image,
          reference,
          before: before && sizeOf(before) === sizeOf(layout) ? before : undefined,
        });
        break;
      }
      const otherSize = `it is ${sizeOf(picture)} pixels, and most frames are ${sizeOf(layout)}`;
      const why = fault ?? (reference instanceof InputError ? reference.message : otherSize);
      firstFault ??= why;
      notes.push(`Skipped ${frame.name}: ${why}.`);
    }
  }
  if (frames.length === 0) throw new InputError("bad-image", `No frame can be used: ${firstFault}.`);
  const [{ reference }] = frames;
  const described = newJob("", job, layout, reference);
  const ignored = ignoredZones(described);
  return {
    found: listed.length,
    frames,
    phase: job.missing.some(({ setting }) => setting === "phase") ? undefined : phase,
    hasBothPhases: job.phases.length > 1,
    showsChamber: showsChamber(job),
    job: described,
    ignored,
    cover: ignored ? zoneCover(ignored, described.grid) : (bed) => bed,
    view: viewOf(job, layout, reference),
    notes,
  };
}

function isJustBefore(earlier: NamedFrame, { layer, phase, lamp }: NamedFrame): boolean {
  return (
    earlier.phase !== phase &&
    earlier.lamp === lamp &&
    earlier.layer === (phase === "exposure" ? layer : layer - 1)
  );
}

function sizeOf({ width, height }: Size): string {
  return `${width}×${height}`;
}
