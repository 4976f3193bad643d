import { statSync } from "node:fs";
import {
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
import { stemOf } from "../../inspect/pairing.ts";
import type { Store } from "../../store/store.ts";
import type { NamedFrame } from "./naming.ts";

/** The planned layers of one build, in a folder that may itself be growing. */
export class References {
  readonly #path: string;
  readonly #numbering = new PartNumbering();
  #byStem = new Map<string, LayerImage>();
  #byLayer = new Map<number, LayerImage>();
  #forAll?: string;
  #earlier?: Iterable<Spans>;

  constructor(path: string) {
    this.#path = path;
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) this.#forAll = path;
  }

  /** The highest layer that has been listed. */
  get layerCount(): number {
    return [...this.#byLayer.keys()].at(-1) ?? 0;
  }

  /** The one with the frame's name, or else of its layer. An `InputError` says why that cannot be read. */
  async of({
    name,
    layer,
  }: Pick<NamedFrame, "name" | "layer">): Promise<ReferenceImage | InputError | undefined> {
    const find = (): string | undefined =>
      this.#forAll ?? (this.#byStem.get(stemOf({ file: name })) ?? this.#byLayer.get(layer))?.path;
    try {
      if (!find()) await this.#list();
      const path = find();
      return path === undefined ? undefined : await readReferenceLayer(path);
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
    const images = await listLayerImages(this.#path);
    if (images.length === 1 && !/\d/.test(images[0].file)) this.#forAll = images[0].path;
    this.#byStem = new Map(images.map((image) => [stemOf(image), image]));
    this.#byLayer = new Map(images.map((image) => [image.layer, image]));
  }
}

function* storedReferences(store: Store, id: number): Generator<Spans, void> {
  for (const { reference } of store.wholeResults(id)) if (reference) yield reference;
}
