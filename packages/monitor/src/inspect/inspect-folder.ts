import {
  type GreyImage,
  InputError,
  type Moment,
  PartNumbering,
  type Phase,
  readGreyImage,
  readReferenceImage,
  type ReferenceImage,
  resampleReference,
} from "@bedtwin/scene";
import { Analyser, unjudged } from "../analysis/analyser.ts";
import { loadSegmenter } from "../model/load.ts";
import type { Segmenter } from "../model/segmenter.ts";
import { type FrameResult, type PlainDefect, plainDefect } from "../result.ts";
import { BedView, cornersOf } from "./bed-view.ts";
import { ignoreChamber } from "./ignore-chamber.ts";
import { planMaskFiles, writeMask } from "./mask-files.ts";
import { type PairedFrame, pairFrames } from "./pairing.ts";

/** How many frames are being decoded while one is analysed. */
const READ_AHEAD = 2;

export interface InspectOptions {
  phase: Phase;
  /** A folder of references, or one file to hold every frame against. */
  reference?: string;
  /** The folder in which to write each frame's mask of melted metal. */
  masks?: string;
  /** The bed's width; 250 by default. */
  bedMm?: number;
  /** `x` by default. */
  recoatAxis?: "x" | "y";
  /** x and y of the bed's corners in a frame, clockwise from the top left. By default the frame is the bed. */
  corners?: readonly number[];
  /** A model's name or file, or a segmenter. The shipped model by default. */
  model?: string | Segmenter;
}

export interface InspectedFrame extends Pick<
  FrameResult,
  "layer" | "judged" | "action" | "reason" | "parts"
> {
  file: string;
  /** The name of the reference that it was paired with. */
  reference: string | null;
  defects: PlainDefect[];
}

export interface Inspection {
  phase: Phase;
  model: string;
  /** In layer order. */
  frames: InspectedFrame[];
  /** What was missing or could not be read, one sentence each. */
  notes: string[];
}

/** Analyses the recorded frames in a folder, or one file, as one build. */
export async function inspectFolder(source: string, options: InspectOptions): Promise<Inspection> {
  const { phase, bedMm = 250, recoatAxis = "x", model } = options;
  const corners = options.corners && cornersOf(options.corners);
  const { frames, notes } = await pairFrames(source, options.reference);
  const loading = frames.slice(0, READ_AHEAD).map(load);
  const segmenter = typeof model === "object" ? model : await loadSegmenter(model);
  const maskFiles = options.masks === undefined ? undefined : planMaskFiles(options.masks, frames);

  const numbering = new PartNumbering();
  const inspected: InspectedFrame[] = [];
  const unusable: InputError[] = [];
  let current: { view: BedView; analyser: Analyser } | undefined;
  let writing: Promise<void> | undefined;

  async function analyse(index: number, moment: Moment): Promise<FrameResult> {
    const [image, reference] = await loading.shift()!;
    // Frames of another size come from another camera, so nothing learned before holds for them.
    if (current?.view.frame.width !== image.width || current.view.frame.height !== image.height) {
      const view = new BedView(image, bedMm, corners, reference);
      const finder = corners || options.reference ? segmenter : ignoreChamber(segmenter);
      const analyser = new Analyser(finder, { grid: view.grid, recoatDirection: `+${recoatAxis}` });
      current = { view, analyser };
    }
    const { view, analyser } = current;
    const { width, height } = view.grid;
    const planned =
      reference && resampleReference({ ...reference, spans: numbering.label(reference) }, width, height);
    const result = await analyser.analyse(moment, view.bedOf(image), planned);
    if (maskFiles) {
      await writing;
      writing = inBackground(writeMask(maskFiles[index], view.maskOnFrame(result.observed)));
    }
    return result;
  }

  for (const [index, frame] of frames.entries()) {
    if (index + READ_AHEAD < frames.length) loading.push(load(frames[index + READ_AHEAD]));
    const moment = { layer: frame.layer, phase, attempt: 1 };
    const result = await analyse(index, moment).catch((error: unknown) => {
      // A bad file costs its own frame; any other failure ends the inspection.
      if (!(error instanceof InputError)) throw error;
      unusable.push(error);
      notes.push(`${frame.file} was not judged: ${error.message}`);
      return unjudged(moment, error.message);
    });
    inspected.push(describe(frame, result));
  }
  await writing;
  if (unusable.length === frames.length) throw unusable[0];
  return { phase, model: segmenter.name, frames: inspected, notes };
}

function load({ path, reference }: PairedFrame): Promise<[GreyImage, ReferenceImage | undefined]> {
  return inBackground(Promise.all([readGreyImage(path), reference && readReferenceImage(reference.path)]));
}

/** Lets a task fail before anyone waits for it; the failure is thrown where it is awaited. */
function inBackground<T>(task: Promise<T>): Promise<T> {
  task.catch(() => {});
  return task;
}

function describe({ file, reference }: PairedFrame, result: FrameResult): InspectedFrame {
  const { layer, judged, action, reason, parts } = result;
  const defects = result.defects.map(plainDefect);
  return { file, layer, reference: reference?.file ?? null, judged, action, reason, defects, parts };
}
