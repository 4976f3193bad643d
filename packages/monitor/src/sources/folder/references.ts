import { statSync } from "node:fs";
import { basename, join } from "node:path";
import {
  type BitLayout,
  type Grid,
  InputError,
  type LayerImage,
  listLayerImages,
  PartNumbering,
  readReferenceLayer,
  type ReferenceImage,
  resampleReference,
  type Spans,
} from "@bedtwin/scene";
import { numberedReferences, type References } from "../references.ts";
import type { FrameSettings } from "../settings.ts";
import { entriesIfAny } from "./listing.ts";
import { type LayerName, referencePairing } from "./reference-pairing.ts";

const NO_FRAMES: readonly LayerName[] = [];

/** The user's plan or references, or else those that lie in a job's own folder. */
export function openReferences(
  { plan, references, layout }: FrameSettings,
  home?: string,
): References | undefined {
  if (plan) {
    const { width, height } = plan.grid;
    return numberedReferences(plan.name, plan.layerCount, (layer) => ({
      width,
      height,
      spans: plan.reference(layer),
    }));
  }
  const path = references ?? (home && referencesIn(home));
  return path ? new ReferenceFolder(path, layout) : undefined;
}

/** The subfolder of references, in any letter case. */
export function referencesIn(folder: string): string | undefined {
  const found = entriesIfAny(folder).findLast(({ name }) => /^references?$/i.test(name));
  return found && join(folder, found.name);
}

/** Reference images, in a folder that may itself be growing. */
export class ReferenceFolder implements References {
  readonly name: string;
  readonly #layout: BitLayout | undefined;
  readonly #numbering = new PartNumbering();
  #images: LayerImage[] = [];
  #paired?: { frames: readonly LayerName[]; referenceOf: ReturnType<typeof referencePairing> };
  #earlier?: Iterable<Spans>;

  constructor(path: string, layout?: BitLayout) {
    this.name = path;
    this.#layout = layout;
  }

  get layerCount(): number {
    return this.#images.at(-1)?.layer ?? 0;
  }

  async list(): Promise<LayerImage[]> {
    const path = this.name;
    const isFile = statSync(path, { throwIfNoEntry: false })?.isFile();
    this.#images = isFile ? [{ file: basename(path), path, layer: 1 }] : await listLayerImages(path);
    this.#paired = undefined;
    return this.#images;
  }

  /** Among those that have been listed. */
  fileOf(frame: LayerName, frames = NO_FRAMES): LayerImage | undefined {
    if (this.#paired?.frames !== frames)
      this.#paired = { frames, referenceOf: referencePairing(frames, this.#images, this.name) };
    return this.#paired.referenceOf(frame);
  }

  async of(frame: LayerName, frames = NO_FRAMES): Promise<ReferenceImage | InputError | undefined> {
    try {
      if (!this.fileOf(frame, frames)) await this.list();
      const image = this.fileOf(frame, frames);
      return image && (await readReferenceLayer(image.path, this.#layout));
    } catch (error) {
      if (error instanceof InputError) return error;
      throw error;
    }
  }

  /** They are read only once their size is known. */
  recall(earlier: Iterable<Spans>): void {
    this.#earlier = earlier;
  }

  onGrid(reference: ReferenceImage, grid: Grid): Spans {
    const { width, height } = reference;
    for (const spans of this.#earlier ?? [])
      this.#numbering.recall({ width, height, spans: resampleReference({ ...grid, spans }, width, height) });
    this.#earlier = undefined;
    return resampleReference(
      { width, height, spans: this.#numbering.label(reference) },
      grid.width,
      grid.height,
    );
  }
}
