import { statSync } from "node:fs";
import { basename, join } from "node:path";
import {
  type BitLayout,
  type Grid,
  InputError,
  type LayerImage,
  listLayerImages,
  PartNumbering,
  type Plan,
  readReferenceLayer,
  type ReferenceImage,
  resampleReference,
  type Spans,
} from "@bedtwin/scene";
import { type LayerName, pairing } from "./pairing.ts";
import type { Store } from "../../store/store.ts";
import { entriesIfAny } from "./listing.ts";
import type { FolderSettings } from "./settings.ts";

const NO_FRAMES: readonly LayerName[] = [];

/** The user's plan or references, or else those that lie in a job's own folder. */
export function openReferences(
  { plan, references, layout }: FolderSettings,
  home?: string,
): References | undefined {
  if (plan) return new Slices(plan);
  const path = references ?? (home && referencesIn(home));
  return path ? new References(path, layout) : undefined;
}

/** The subfolder of references, in any letter case. */
export function referencesIn(folder: string): string | undefined {
  const found = entriesIfAny(folder).findLast(({ name }) => /^references?$/i.test(name));
  return found && join(folder, found.name);
}

/** The planned layers of one build, in a folder that may itself be growing. */
export class References {
  readonly path: string;
  readonly #layout: BitLayout | undefined;
  readonly #numbering = new PartNumbering();
  #images: LayerImage[] = [];
  #paired?: { frames: readonly LayerName[]; referenceOf: ReturnType<typeof pairing> };
  #earlier?: Iterable<Spans>;

  constructor(path: string, layout?: BitLayout) {
    this.path = path;
    this.#layout = layout;
  }

  /** The highest layer that has been listed. */
  get layerCount(): number {
    return this.#images.at(-1)?.layer ?? 0;
  }

  /** The one that pairs with a frame, among its job's `frames`. An `InputError` says why that cannot be read. */
  async of(frame: LayerName, frames = NO_FRAMES): Promise<ReferenceImage | InputError | undefined> {
    const find = (): LayerImage | undefined => {
      if (this.#paired?.frames !== frames)
        this.#paired = { frames, referenceOf: pairing(frames, this.#images, this.path) };
      return this.#paired.referenceOf(frame);
    };
    try {
      if (!find()) await this.#list();
      const image = find();
      return image && (await readReferenceLayer(image.path, this.#layout));
    } catch (error) {
      if (error instanceof InputError) return error;
      throw error;
    }
  }

  /** The references that were stored before a restart. They are read only once their size is known. */
  recall(store: Store, buildId: number): void {
    this.#earlier = storedReferences(store, buildId);
  }

  /** Puts what `of` found on the grid, or says why it cannot be. */
  place(planned: ReferenceImage | InputError | undefined, grid: Grid): Spans | InputError | undefined {
    if (!planned || planned instanceof InputError) return planned;
    try {
      return this.onGrid(planned, grid);
    } catch (error) {
      if (error instanceof InputError) return error;
      throw error;
    }
  }

  /** With its parts numbered, on the grid. Call this in layer order. */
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

  async #list(): Promise<void> {
    const { path } = this;
    const isFile = statSync(path, { throwIfNoEntry: false })?.isFile();
    this.#images = isFile ? [{ file: basename(path), path, layer: 1 }] : await listLayerImages(path);
    this.#paired = undefined;
  }
}

/** A plan has every layer from the start, and its parts have their ids already. */
class Slices extends References {
  readonly #plan: Plan;

  constructor(plan: Plan) {
    super(plan.name);
    this.#plan = plan;
  }

  override get layerCount(): number {
    return this.#plan.layerCount;
  }

  override async of({ layer }: LayerName): Promise<ReferenceImage> {
    const { width, height } = this.#plan.grid;
    return { width, height, spans: this.#plan.reference(layer) };
  }

  override onGrid(reference: ReferenceImage, { width, height }: Grid): Spans {
    return resampleReference(reference, width, height);
  }
}

function* storedReferences(store: Store, id: number): Generator<Spans, void> {
  for (const { reference } of store.wholeResults(id)) if (reference) yield reference;
}
