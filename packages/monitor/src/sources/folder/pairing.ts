import { stat } from "node:fs/promises";
import { basename, dirname, parse } from "node:path";
import { describeLayerGaps, few, InputError, type LayerImage, listLayerImages } from "@bedtwin/scene";

export interface PairedFrame extends LayerImage {
  reference?: LayerImage;
}

export interface LayerName {
  name: string;
  layer: number;
}

/** The frames in a folder, or the one frame in a file, each with its reference; and notes on what is missing. */
export async function pairFrames(
  source: string,
  referenceSource: string | undefined,
): Promise<{ frames: PairedFrame[]; notes: string[] }> {
  const frames = await imagesAt(source);
  const notes = describeLayerGaps(frames);
  if (referenceSource === undefined) return { frames, notes };

  const references = await imagesAt(referenceSource);
  const named = frames.map(({ file, layer }) => ({ name: file, layer }));
  const referenceOf = pairing(named, references, referenceSource);
  const paired = frames.map((frame, at) => ({ ...frame, reference: referenceOf(named[at]) }));

  const unpaired = paired.filter(({ reference }) => !reference).map(({ file }) => file);
  if (unpaired.length === frames.length) {
    const example = `${frames[0].file} is layer ${frames[0].layer}, and ${references[0].file} is layer ${references[0].layer}`;
    const next = "Give each reference its frame's name";
    throw new InputError(
      "no-references",
      `Nothing in ${referenceSource} pairs with a frame: ${example}. ${next}.`,
    );
  }
  if (unpaired.length > 0) {
    notes.push(`No reference for ${few(unpaired, 3)}, so no parts were measured there.`);
  }
  return { frames: paired, notes };
}

/**
 * Gives a frame the reference of its own name, or else of its layer. One reference serves all if `source` names
 * that very file, if it is alone and has no number, or if the frame is alone and has none.
 */
export function pairing(
  frames: readonly LayerName[],
  references: readonly LayerImage[],
  source: string,
): (frame: LayerName) => LayerImage | undefined {
  const [only] = references;
  const isLoneFrame = frames.length === 1 && /^\D+$/.test(frames[0].name);
  if (references.length === 1 && (only.path === source || !/\d/.test(only.file) || isLoneFrame))
    return () => only;

  const byName = new Map(references.map((each) => [stemOf(each.file), each]));
  const layerOfName = new Map(frames.map(({ name, layer }) => [stemOf(name), layer]));
  // The two folders may count differently; a reference that shares a frame's name shares its layer too.
  const byLayer = new Map([...byName].map(([stem, each]) => [layerOfName.get(stem) ?? each.layer, each]));
  return ({ name, layer }) => byName.get(stemOf(name)) ?? byLayer.get(layer);
}

async function imagesAt(path: string): Promise<LayerImage[]> {
  if ((await stat(path).catch(() => undefined))?.isFile()) {
    // A file's neighbours tell which of the numbers in its name is the layer.
    const file = basename(path);
    const listed = (await listLayerImages(dirname(path))).find((image) => image.file === file);
    return [{ file, path, layer: listed?.layer ?? 1 }];
  }
  const images = await listLayerImages(path);
  if (images.length > 0) return images;
  throw new InputError(
    "no-images",
    `${path} holds no PNG, JPEG or TIFF images. Name the folder that they are in.`,
  );
}

/** What a frame and its reference share when they are paired by name. */
function stemOf(file: string): string {
  return parse(file).name.normalize().toLowerCase();
}
