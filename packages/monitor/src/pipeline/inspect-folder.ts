import { describeLayerGaps, few, InputError, type Phase } from "@bedtwin/scene";
import { FrameMaskProjector } from "../rectify/frame-mask-projector.ts";
import { type FrameResult, type Incident, type PlainDefect, plainDefect } from "../result.ts";
import type { NamedFrame } from "../sources/folder/read-names.ts";
import { isHdf5 } from "../sources/peregrine/peregrine-file.ts";
import { byMoment, type RecordedJob } from "../sources/recorded-job.ts";
import { type OpenRecording, openRecording, requireSettings } from "../sources/recording.ts";
import { type MonitorConfig, readSettings, type SettingFlags } from "./config.ts";
import { analyseJob, inBackground } from "./analyse-job.ts";
import { loadJudge } from "./load-judge.ts";
import { planMaskFiles, writeMask } from "./mask-files.ts";

export interface InspectOptions extends Omit<SettingFlags, "nodeMap" | "webhook" | "retention"> {
  /** The folder in which to write each frame's mask of melted metal. */
  masks?: string;
  /** The first and the last to analyse; all by default. */
  layers?: readonly [first: number, last: number];
  /** Called as each frame is judged; `index` counts from 0. */
  onFrame?(index: number, count: number): void;
}

export interface InspectedFrame extends Pick<
  FrameResult,
  "layer" | "phase" | "attempt" | "judged" | "action" | "reason" | "suggestion" | "confirm" | "parts"
> {
  job: string;
  /** Of several lamps, the first one's. */
  file: string;
  /** The name of the reference that it was paired with. */
  reference: string | null;
  defects: PlainDefect[];
  /** The ids of the incidents that it showed. */
  incidents: number[];
}

export interface Inspection {
  /** Null if the frames are of both. */
  phase: Phase | null;
  model: string;
  policy: string;
  /** Job by job, in layer order. */
  frames: InspectedFrame[];
  /** Each in its last state. */
  incidents: Incident[];
  /** What was missing or could not be read, one sentence each. */
  notes: string[];
}

/**
 * Analyses recorded frames and stores nothing: a folder of them, one frame, or a file in Peregrine's HDF5 layout.
 * Of a recording that has both phases, `phase` picks one.
 */
export async function inspectFolder(source: string, options: InspectOptions = {}): Promise<Inspection> {
  if (options.reference !== undefined && isHdf5(source))
    throw new InputError(
      "bad-flags",
      `The references of ${source} are its own part_ids. Leave out --reference.`,
    );
  const settings = await readSettings(options);
  const recording = await openRecording(source, settings, options.masks === undefined ? [] : [options.masks]);
  return inspect(recording, settings, options).finally(recording.close);
}

async function inspect(
  { jobs, notes }: OpenRecording,
  settings: MonitorConfig,
  options: InspectOptions,
): Promise<Inspection> {
  requireSettings(jobs);
  const chosen = chooseFrames(jobs, options);
  notes.push(
    ...chosen.flatMap(({ job, frames }) => [
      ...gapNotes(job, frames).map((note) => (jobs.length > 1 ? `${job.name}: ${note}` : note)),
      ...pairingNotes(job, frames),
    ]),
  );
  const moments = chosen.flatMap(({ frames }) => byMoment(frames).map(([first]) => first));
  const inputs = (): string[] => jobs.flatMap((job) => job.inputs());
  const maskFiles =
    options.masks === undefined ? undefined : await planMaskFiles(options.masks, moments, inputs());
  const judge = await loadJudge(settings);

  const inspected: InspectedFrame[] = [];
  const incidents: Incident[] = [];
  const faults: string[] = [];
  const projector = new FrameMaskProjector();
  let writing: Promise<void> | undefined;
  for (const { job: recorded, frames: some } of chosen) {
    try {
      for await (const { frames, job, result, fault } of analyseJob(
        recorded,
        some,
        judge,
        incidents.length,
      )) {
        const [frame] = frames;
        options.onFrame?.(inspected.length, moments.length);
        if (fault) notes.push(`${frame.name} was not judged: ${fault}`);
        if (fault) faults.push(fault);
        else if (maskFiles) {
          await writing;
          writing = inBackground(writeMask(maskFiles.get(frame)!, projector.onFrame(result.observed, job)));
        }
        for (const incident of result.incidents) incidents[incident.id - 1] = incident;
        inspected.push(describe(recorded, frame, result));
      }
    } catch (error) {
      // Pictures of something else in one subfolder must not cost the other jobs their verdicts.
      if (!(error instanceof InputError) || chosen.length === 1) throw error;
      notes.push(`${recorded.name} is left out. ${error.message}`);
    }
  }
  await writing;
  if (faults.length === inspected.length) throw new InputError("bad-image", faults[0] ?? notes.at(-1));
  const phase = inspected.every((frame) => frame.phase === inspected[0].phase) ? inspected[0].phase : null;
  return {
    phase,
    model: judge.segmenter.name,
    policy: judge.policy.name,
    frames: inspected,
    incidents,
    notes,
  };
}

function chooseFrames(
  jobs: RecordedJob[],
  { phase, layers: [first, last] = [-Infinity, Infinity] }: InspectOptions,
): { job: RecordedJob; frames: NamedFrame[] }[] {
  const isChosen = (frame: NamedFrame): boolean =>
    frame.layer >= first && frame.layer <= last && frame.phase === (phase ?? frame.phase);
  const chosen = jobs.map((job) => ({ job, frames: job.frames.filter(isChosen) }));
  if (chosen.some(({ frames }) => frames.length > 0)) return chosen.filter(({ frames }) => frames.length > 0);
  const [{ frames }] = jobs;
  const held = `The frames are of layers ${frames[0].layer}-${frames.at(-1)!.layer}`;
  throw new InputError("no-layers", `${held}, and none is of ${first}-${last}. Choose layers among them.`);
}

function gapNotes({ layerStep }: RecordedJob, frames: NamedFrame[]): string[] {
  const layers = frames.filter(({ phase, lamp }) => phase === frames[0].phase && lamp === frames[0].lamp);
  return layerStep > 1 ? [`One layer in ${layerStep} has a frame.`] : describeLayerGaps(layers);
}

function pairingNotes(job: RecordedJob, frames: NamedFrame[]): string[] {
  const unpaired = job.references ? frames.filter((frame) => !job.referenceName(frame)) : [];
  if (unpaired.length === frames.length && job.settings.references !== undefined) {
    const problem = `Nothing in ${job.references!.name} pairs with a frame such as ${frames[0].name}, of layer ${frames[0].layer}`;
    throw new InputError("no-references", `${problem}. Give each reference its frame's name.`);
  }
  const names = unpaired.map(({ name }) => name);
  return names.length > 0 ? [`No reference for ${few(names, 3)}, so no parts were measured there.`] : [];
}

function describe(job: RecordedJob, frame: NamedFrame, result: FrameResult): InspectedFrame {
  const { layer, phase, attempt, judged, action, reason, suggestion, confirm, parts } = result;
  return {
    job: job.name,
    file: frame.name,
    layer,
    phase,
    attempt,
    reference: job.referenceName(frame) ?? null,
    judged,
    action,
    reason,
    suggestion,
    confirm,
    defects: result.defects.map(plainDefect),
    parts,
    incidents: result.incidents.map(({ id }) => id),
  };
}
