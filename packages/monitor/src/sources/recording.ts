import { statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { few, InputError, unreadableFolder } from "@bedtwin/scene";
import { isTomography } from "./folder/parse-path.ts";
import { FrameFolder } from "./folder/frame-folder.ts";
import { isHdf5, PeregrineFile } from "./peregrine/peregrine-file.ts";
import { peregrineJob } from "./peregrine/peregrine-job.ts";
import type { RecordedJob } from "./recorded-job.ts";
import {
  type FrameSettings,
  missingPhase,
  type MissingSetting,
  missingSetting,
  MissingSettingsError,
} from "./settings.ts";

export interface OpenRecording {
  /** At least one. */
  jobs: RecordedJob[];
  /** On what is left out, one sentence each. */
  notes: string[];
  close(): void;
}

/**
 * The one way to open recorded frames: a folder, one frame, or a file in Peregrine's HDF5 layout.
 * It refuses no missing setting; each job lists its own. `leftOut` are folders that hold no frames.
 */
export async function openRecording(
  path: string,
  settings: FrameSettings = {},
  leftOut: readonly string[] = [],
): Promise<OpenRecording> {
  if (isHdf5(path)) return openPeregrine(path, settings);
  const isFile = statSync(path, { throwIfNoEntry: false })?.isFile();
  return {
    ...(await (isFile ? openFrame(path, settings) : openFolder(path, settings, leftOut))),
    close() {},
  };
}

/** Throws a `MissingSettingsError` for all that these jobs lack, but for the settings that are `unneeded`. */
export function requireSettings(
  jobs: readonly Pick<RecordedJob, "missing">[],
  unneeded: readonly MissingSetting["setting"][] = [],
): void {
  const missing = new Map(
    jobs.toReversed().flatMap((job) => job.missing.map((each) => [each.setting, each])),
  );
  for (const setting of unneeded) missing.delete(setting);
  if (missing.size > 0) throw new MissingSettingsError([...missing.values()]);
}

async function openFolder(
  path: string,
  settings: FrameSettings,
  leftOut: readonly string[],
): Promise<Omit<OpenRecording, "close">> {
  const folder = new FrameFolder(path, settings, { isFinished: true, leftOut });
  const { jobs: named, strays } = folder.name(imagesIn(folder, path));
  if (named.length === 0) throw folder.noFrames(strays);
  const planned = folder.jobOfPlan(named);
  const jobs = await Promise.all(named.map((job) => folder.open(job, job === planned)));
  if (settings.plan && !planned) for (const job of jobs) job.missing.push(folder.planQuestion(named));
  return { jobs, notes: folder.strayNotes(strays) };
}

/** A frame's neighbours tell which of the numbers in its name is the layer. */
async function openFrame(path: string, settings: FrameSettings): Promise<Omit<OpenRecording, "close">> {
  const name = basename(path);
  const folder = new FrameFolder(dirname(path), { ...settings, job: undefined }, { isFinished: true });
  if (isTomography(name)) throw folder.noFrames([name]);
  const named = [imagesIn(folder, path, 0), [name]]
    .flatMap((images) => folder.name(images).jobs)
    .find(({ byName }) => byName.has(name));
  if (!named) throw new InputError("no-images", `${path} is not named like the pattern ${settings.pattern}.`);
  const frame = named.byName.get(name)!;
  const phase = settings.phase ?? frame.phase;
  const alone = {
    ...named,
    frames: [{ ...frame, phase }],
    phases: [phase],
    isPhaseNamed: named.isPhaseNamed && !settings.phase,
    missing: settings.phase
      ? []
      : named.missing.map((each) => (each.setting === "phase" ? missingPhase(name) : each)),
  };
  return { jobs: [await folder.open(alone, true)], notes: [] };
}

function imagesIn(folder: FrameFolder, path: string, depth?: number): string[] {
  try {
    return [...folder.list(depth).keys()];
  } catch (error) {
    throw unreadableFolder(path, error as NodeJS.ErrnoException);
  }
}

async function openPeregrine(path: string, settings: FrameSettings): Promise<OpenRecording> {
  const file = await PeregrineFile.open(path, settings.phase);
  const { notes } = file;
  if (settings.references ?? settings.plan ?? settings.calibration ?? settings.corners)
    notes.push(
      `${path} is rectified and has its own part ids, so references, corners and calibrations are ignored.`,
    );
  return { jobs: [peregrineJob(path, file, settings)], notes, close: () => file.close() };
}

/** For work on one build: the only job, or the one whose frames lie in the folder itself. */
export function soleJob(jobs: readonly RecordedJob[]): RecordedJob {
  const job = jobs.length === 1 ? jobs[0] : jobs.find(({ key }) => key === "");
  if (job) return job;
  throw new MissingSettingsError([
    missingSetting(
      "job",
      `which of ${few(
        jobs.map(({ name }) => name),
        10,
      )} to read`,
    ),
  ]);
}
