import { join } from "node:path";
import {
  type Calibration,
  encodeIdPng,
  type Frame,
  InputError,
  mapSpans,
  type Moment,
  planStack,
  Rectifier,
  type Spans,
  uniteSpans,
  writeReferences,
} from "@bedtwin/scene";
import type { DefectLabel, FrameLabels, View } from "../camera/frame-labels.ts";
import type { FaultLayers } from "../faults/fault.ts";
import type { CameraFault } from "../faults/kinds.ts";
import type { Simulation } from "../simulation.ts";
import { buildUpTo } from "../stepping.ts";
import { fileOf } from "./frame-file.ts";
import { OutputFolder } from "./output-folder.ts";

export interface RenderOptions {
  layers: FaultLayers;
  folder: string;
  view: View;
  /** Aborting it ends the render early, with all that is done so far written. */
  signal?: AbortSignal;
  onLayer?(layer: number): void;
}

/** The files of one moment, as paths within the folder. */
export interface RenderedMoment extends Moment, Pick<FrameLabels, "shows"> {
  /** One for each lamp. */
  frames: string[];
  /** By name: `parts`, and any of `supports`, `hidden`, `not-bed` and the kinds of defect that the moment has. */
  masks: Record<string, string>;
  defects: Pick<DefectLabel, "kind" | "cause" | "part" | "visible">[];
  cameraFaults: CameraFault[];
}

export interface Rendering {
  name: string;
  seed: number;
  view: View;
  /** As the machine states it. */
  calibration: Calibration;
  moments: RenderedMoment[];
  notes: string[];
}

const WHITE = 255;

/** Builds up to some layers of a new simulation, and writes their frames, label masks and references. */
export async function renderLayers(simulation: Simulation, options: RenderOptions): Promise<Rendering> {
  const { plan, scenario } = simulation;
  const { layers, view, signal } = options;
  const [first, last] = layers;
  if (first > plan.layerCount) {
    throw new InputError("no-such-layer", `${plan.name} has no layer ${first}; give 1 to ${plan.layerCount}`);
  }
  const folder = await OutputFolder.claim(options.folder);
  buildUpTo(simulation, first - 1);
  const ending = (): string =>
    `${plan.name} ends as ${simulation.outcome} in layer ${simulation.surface.layer}`;
  if (simulation.outcome) throw new InputError("no-such-layer", `${ending()}; give layers up to that one`);

  await folder.clear();
  const rectifier = view === "rectified" ? new Rectifier(plan.machine.camera, plan.grid) : undefined;
  const moments: RenderedMoment[] = [];
  const references = new Map<number, Spans>();
  for (let layer = first; layer <= last && !simulation.outcome; layer++) {
    if (signal?.aborted) break;
    options.onLayer?.(layer);
    simulation.recoat();
    moments.push(await writeMoment(simulation, folder, view, rectifier));
    if (!simulation.outcome) simulation.expose();
    if (simulation.layersBuilt === layer)
      moments.push(await writeMoment(simulation, folder, view, rectifier));
    references.set(layer, simulation.reference(layer));
  }
  const pictures = { ...planStack(plan).pictures(), reference: (layer: number) => references.get(layer)! };
  await writeReferences(pictures, [...references.keys()], join(folder.path, "references"));

  const notes = [
    ...plan.notes,
    ...(simulation.outcome && simulation.layersBuilt < last ? [`${ending()}.`] : []),
  ];
  const { name, machine } = plan;
  const rendering = { name, seed: scenario.seed, view, calibration: machine.camera, moments, notes };
  await folder.finish(rendering);
  return rendering;
}

async function writeMoment(
  simulation: Simulation,
  folder: OutputFolder,
  view: View,
  rectifier?: Rectifier,
): Promise<RenderedMoment> {
  const { layer, phase, attempt } = simulation.surface;
  const stem = `layer-${String(layer).padStart(5, "0")}`;
  const photographs = simulation.photograph();
  const labels = simulation.frameLabels(view);
  const writeFrame = async (frame: Frame): Promise<string> => {
    const { extension, bytes } = await fileOf(frame, simulation.plan.machine, rectifier);
    const file = `${phase}${frame.lamp > 1 ? `-lamp-${frame.lamp}` : ""}/${stem}.${extension}`;
    await folder.write(file, bytes);
    return file;
  };
  const writeMask = async ([name, spans]: [string, Spans]): Promise<[string, string]> => {
    const file = `labels/${phase}/${name}/${stem}.png`;
    await folder.write(file, await encodeIdPng(spans, labels.width, labels.height));
    return [name, file];
  };
  const [frames, masks] = await Promise.all([
    Promise.all(photographs.map(writeFrame)),
    Promise.all(masksOf(labels).map(writeMask)),
  ]);
  const { shows, cameraFaults } = labels;
  const defects = labels.defects.map(({ kind, cause, part, visible }) => ({ kind, cause, part, visible }));
  return { layer, phase, attempt, shows, frames, masks: Object.fromEntries(masks), defects, cameraFaults };
}

function masksOf({ parts, supports, hidden, notBed, defects }: FrameLabels): [string, Spans][] {
  const white = (masks: Spans[]): Spans => mapSpans(uniteSpans(masks), () => WHITE);
  const others: [string, Spans][] = [
    ["supports", supports],
    ["hidden", white([hidden])],
    ["not-bed", white([notBed])],
    ...[...new Set(defects.map(({ kind }) => kind))].map((kind): [string, Spans] => [
      kind,
      white(defects.filter((defect) => defect.kind === kind).map(({ spans }) => spans)),
    ]),
  ];
  return [["parts", parts], ...others.filter(([, spans]) => spans.length > 0)];
}
