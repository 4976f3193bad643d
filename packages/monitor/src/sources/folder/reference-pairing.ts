import { parse } from "node:path";
import { type LayerImage, layerNumbers } from "@bedtwin/scene";
import { type FrameSettings, type MissingSetting, missingSetting } from "../settings.ts";
import type { NameReading } from "./read-names.ts";

export interface LayerName {
  name: string;
  layer: number;
}

/** Of a build this short, one frame fewer than the references says nothing about how it counts. */
const FEW_LAYERS = 3;

/**
 * Gives a frame the reference of its own name, or else of its layer. One reference serves all if `source` names
 * that very file, if it is alone and has no number, or if the frame is alone and has none.
 */
export function referencePairing(
  frames: readonly LayerName[],
  references: readonly LayerImage[],
  source: string,
): (frame: LayerName) => LayerImage | undefined {
  if (servesAll(frames, references, source)) return () => references[0];
  const byName = new Map(references.map((each) => [stemOf(each.file), each]));
  const layerOfName = new Map(frames.map(({ name, layer }) => [stemOf(name), layer]));
  // The two folders may count differently; a reference that shares a frame's name shares its layer too.
  const byLayer = new Map([...byName].map(([stem, each]) => [layerOfName.get(stem) ?? each.layer, each]));
  return ({ name, layer }) => byName.get(stemOf(name)) ?? byLayer.get(layer);
}

/** Whether frames find their references by layer, so that it matters how their names count. */
export function pairsByLayer(
  frames: readonly LayerName[],
  references: readonly LayerImage[],
  source: string,
): boolean {
  const names = new Set(references.map(({ file }) => stemOf(file)));
  return !servesAll(frames, references, source) && !frames.some(({ name }) => names.has(stemOf(name)));
}

export function countsFrom0(references: readonly LayerImage[]): boolean {
  return layerNumbers(references.map(({ file }) => parse(file).name)).includes(0);
}

/** What must be known before frames are paired by layer with a plan of so many layers. */
export function pairingQuestions(
  { frames, counts, layerStep, layerUm }: NameReading,
  plan: { layerCount: number; countsFrom0: boolean },
  settings: FrameSettings,
  isFinished: boolean,
): MissingSetting[] {
  const [first, last] = [frames[0], frames.at(-1)!];
  if (counts === "heights") {
    const question = `the layers' thickness, to pair ${first.name} with its reference`;
    return (settings.layerUm ?? layerUm) ? [] : [missingSetting("layerUm", question)];
  }
  if (layerStep === 2 && !settings.numbering && Math.abs(last.layer - plan.layerCount) > 1)
    return [
      missingSetting("numbering", "the frames are numbered in twos: twos if none is left out, else layers"),
    ];
  if (counts === "from-0" || settings.countsFrom !== undefined || last.layer === plan.layerCount) return [];
  const lacksOne =
    isFinished && first.layer === 1 && last.layer === plan.layerCount - 1 && last.layer > FEW_LAYERS;
  const question = "0 if the machine numbers its first frame 0, though there is no such file, else 1";
  return plan.countsFrom0 || lacksOne ? [missingSetting("countsFrom", question)] : [];
}

function servesAll(frames: readonly LayerName[], references: readonly LayerImage[], source: string): boolean {
  const [only] = references;
  const isLoneFrame = frames.length === 1 && /^\D+$/.test(frames[0].name);
  return references.length === 1 && (only.path === source || !/\d/.test(only.file) || isLoneFrame);
}

/** What a frame and its reference share when they are paired by name. */
function stemOf(file: string): string {
  return parse(file).name.normalize().toLowerCase();
}
