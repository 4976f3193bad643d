import { InputError, type Moment, type Phase, resampleReference } from "@bedtwin/scene";
import { loadPolicy } from "../decide/policy/load.ts";
import type { Policy } from "../decide/policy/policy.ts";
import type { Annotation } from "../measure/parts/annotation.ts";
import { Analyser } from "./analyser.ts";
import { BedView, cornersOf } from "../rectify/bed-view.ts";
import { readCalibration } from "../sources/calibration-file.ts";
import { type FrameResult, type Incident, type PlainDefect, plainDefect } from "../result.ts";
import { ignoreChamber } from "../segment/ignore-chamber.ts";
import { loadSegmenter } from "../segment/load.ts";
import type { Segmenter } from "../segment/segmenter.ts";
import { bedOf } from "../sources/folder/settings.ts";
import { type SourceFrame, type FrameSource, openSource, type SourceOptions } from "../sources/recording.ts";
import { planMaskFiles, writeMask } from "./mask-files.ts";

/** How many frames are being decoded while one is analysed. */
const READ_AHEAD = 2;

export interface InspectOptions extends SourceOptions {
  /** The folder in which to write each frame's mask of melted metal. */
  masks?: string;
  /** The bed's width. By default the calibration's or an HDF5 file's, or else 250. */
  bedMm?: number;
  /** By default a machine profile's or an HDF5 file's, or else `x`. */
  recoatAxis?: "x" | "y";
  /** x and y of the bed's corners in a frame, clockwise from the top left. By default the frame is the bed. */
  corners?: readonly number[];
  /** A file from `bedtwin calibrate`, in place of the corners. */
  calibration?: string;
  /** A model's name or file, or a segmenter. The shipped model by default. */
  model?: string | Segmenter;
  /** A preset's name, a file or a policy. `default` by default. */
  policy?: string | Policy;
  /** How metal is shared among the parts. `tracking` by default. */
  annotation?: Annotation;
  /** The first and the last to analyse; all by default. */
  layers?: readonly [first: number, last: number];
  /** Called as each frame is taken up; `index` counts from 0. */
  onFrame?(index: number, count: number): void;
}

export interface InspectedFrame extends Pick<
  FrameResult,
  "layer" | "judged" | "action" | "reason" | "suggestion" | "confirm" | "parts"
> {
  file: string;
  /** The name of the reference that it was paired with. */
  reference: string | null;
  defects: PlainDefect[];
  /** The ids of the incidents that it showed. */
  incidents: number[];
}

export interface Inspection {
  phase: Phase;
  model: string;
  policy: string;
  /** In layer order. */
  frames: InspectedFrame[];
  /** Each in its last state. */
  incidents: Incident[];
  /** What was missing or could not be read, one sentence each. */
  notes: string[];
}

/** Analyses recorded frames as one build: a folder of them, one frame, or a file in Peregrine's HDF5 layout. */
export async function inspectFolder(source: string, options: InspectOptions): Promise<Inspection> {
  const recording = await openSource(source, options);
  return inspect(recording, options).finally(recording.close);
}

async function inspect(recording: FrameSource, options: InspectOptions): Promise<Inspection> {
  const { phase, model, annotation } = options;
  const camera = options.calibration === undefined ? undefined : await readCalibration(options.calibration);
  const { bedMm, recoatDirection, notes } = bedOf({ ...options, calibration: camera }, recording);
  const corners = camera?.corners ?? (options.corners && cornersOf(options.corners));
  const policy = typeof options.policy === "object" ? options.policy : await loadPolicy(options.policy);
  notes.push(...recording.notes);
  const frames = framesWithin(recording.frames, options.layers);
  const load = (frame: SourceFrame): ReturnType<FrameSource["load"]> => inBackground(recording.load(frame));
  const loading = frames.slice(0, READ_AHEAD).map(load);
  const segmenter = typeof model === "object" ? model : await loadSegmenter(model);
  const maskFiles = options.masks === undefined ? undefined : await planMaskFiles(options.masks, frames);

  const inspected: InspectedFrame[] = [];
  const unusable: InputError[] = [];
  const incidents: Incident[] = [];
  // Each analyser counts its incidents from 1. Until a frame has been read, this one only counts the unreadable.
  let current: { view?: BedView; analyser: Analyser; earlierIncidents: number } = {
    analyser: new Analyser(segmenter, {
      grid: { width: 1, height: 1, mmPerPx: bedMm },
      recoatDirection: "x",
      policy,
    }),
    earlierIncidents: 0,
  };
  let writing: Promise<void> | undefined;

  async function analyse(index: number, moment: Moment): Promise<FrameResult> {
    const [image, reference] = await loading.shift()!;
    // Frames of another size come from another camera, so nothing learned before holds for them.
    let { view } = current;
    if (view?.frame.width !== image.width || view.frame.height !== image.height) {
      view = new BedView(image, bedMm, corners, reference, camera);
      const finder = corners || recording.isBedOnly ? segmenter : ignoreChamber(segmenter);
      const analyser = new Analyser(finder, { grid: view.grid, recoatDirection, policy, annotation });
      current = { view, analyser, earlierIncidents: incidents.length };
    }
    const { width, height } = view.grid;
    const planned = reference && resampleReference(recording.numbered(reference), width, height);
    const result = await current.analyser.analyse(moment, view.bedOf(image), planned);
    if (maskFiles) {
      await writing;
      writing = inBackground(writeMask(maskFiles[index], view.maskOnFrame(result.observed)));
    }
    return result;
  }

  for (const [index, frame] of frames.entries()) {
    options.onFrame?.(index, frames.length);
    if (index + READ_AHEAD < frames.length) loading.push(load(frames[index + READ_AHEAD]));
    const moment = { layer: frame.layer, phase, attempt: 1 };
    const result = await analyse(index, moment).catch((error: unknown) => {
      // A bad file costs its own frame; any other failure ends the inspection.
      if (!(error instanceof InputError)) throw error;
      unusable.push(error);
      notes.push(`${frame.file} was not judged: ${error.message}`);
      return current.analyser.skip(moment, error.message, "Check the file.");
    });
    const shown = result.incidents.map((incident) => ({
      ...incident,
      id: incident.id + current.earlierIncidents,
    }));
    for (const incident of shown) incidents[incident.id - 1] = incident;
    inspected.push(describe(frame, { ...result, incidents: shown }));
  }
  await writing;
  if (unusable.length === frames.length) throw unusable[0];
  return { phase, model: segmenter.name, policy: policy.name, frames: inspected, incidents, notes };
}

function framesWithin(
  all: SourceFrame[],
  [first, last]: InspectOptions["layers"] = [-Infinity, Infinity],
): SourceFrame[] {
  const frames = all.filter(({ layer }) => layer >= first && layer <= last);
  if (frames.length > 0) return frames;
  const held = `The frames are of layers ${all[0].layer}-${all.at(-1)!.layer}`;
  throw new InputError("no-layers", `${held}, and none is of ${first}-${last}. Choose layers among them.`);
}

/** Lets a task fail before anyone waits for it; the failure is thrown where it is awaited. */
function inBackground<T>(task: Promise<T>): Promise<T> {
  task.catch(() => {});
  return task;
}

function describe({ file, reference }: SourceFrame, result: FrameResult): InspectedFrame {
  const { layer, judged, action, reason, suggestion, confirm, parts } = result;
  const incidents = result.incidents.map(({ id }) => id);
  const defects = result.defects.map(plainDefect);
  return {
    file,
    layer,
    reference: reference?.file ?? null,
    judged,
    action,
    reason,
    suggestion,
    confirm,
    defects,
    parts,
    incidents,
  };
}
