import { statSync } from "node:fs";
import { parse } from "node:path";
import {
  type GreyImage,
  InputError,
  MAX_PART_ID,
  PHASES,
  type Phase,
  type ReferenceImage,
  type Size,
  toSpans,
} from "@bedtwin/scene";
import type { Dataset, File } from "h5wasm";
import type { RecoatDirection } from "../../result.ts";
import { LayerStack } from "./layer-stack.ts";

const CAMERAS: Record<Phase, string> = {
  exposure: "slices/camera_data/visible/0",
  recoat: "slices/camera_data/visible/1",
};
const PART_IDS = "slices/part_ids";
/** `bedtwin dataset` adds this, since its slices are only some of a build's layers. */
const LAYER_NUMBERS = "slices/layer_numbers";

export function isHdf5(path: string): boolean {
  return /\.(h5|hdf5?|he5)$/i.test(path) && !statSync(path, { throwIfNoEntry: false })?.isDirectory();
}

/** One build in the HDF5 layout of Oak Ridge's Peregrine. Such files hold tens of gigabytes, so it reads layer by layer. */
export class PeregrineFile {
  readonly name: string;
  /** Those that have frames, in the order of a layer's work. */
  readonly phases: Phase[];
  /** The layer that each slice shows, in rising order. */
  readonly layers: number[];
  /** The size of a frame, which shows the bed and no more. */
  readonly frame: Size;
  /** Each is missing if the file does not give it. */
  readonly bedMm?: number;
  readonly layerUm?: number;
  readonly recoatDirection?: RecoatDirection;
  readonly #path: string;
  readonly #file: File;
  readonly #cameras: Partial<Record<Phase, LayerStack>>;
  readonly #partIds?: LayerStack;

  /** Refuses a file that has no frames, or none of the phase that is `needed`. */
  static async open(path: string, needed?: Phase): Promise<PeregrineFile> {
    const h5 = await import("h5wasm/node");
    // Without this, a failed read prints HDF5's stack and returns whatever was in memory.
    (await h5.ready).activate_throwing_error_handler();
    let file: File | undefined;
    try {
      file = new h5.File(path, "r");
      return new PeregrineFile(path, file, needed);
    } catch (cause) {
      file?.close();
      if (cause instanceof InputError) throw cause;
      const problem = statSync(path, { throwIfNoEntry: false })
        ? "is not a whole HDF5 file"
        : "does not exist";
      throw new InputError("bad-hdf5", `${path} ${problem}. Name a build in Peregrine's layout.`, { cause });
    }
  }

  private constructor(path: string, file: File, needed?: Phase) {
    this.#path = path;
    this.#file = file;
    this.#cameras = { exposure: this.#stack(CAMERAS.exposure), recoat: this.#stack(CAMERAS.recoat) };
    this.#partIds = this.#stack(PART_IDS);
    this.phases = PHASES.filter((phase) => this.#cameras[phase]);
    const cameras = this.phases.map((phase) => this.#cameras[phase]!);
    const wanted = needed ?? this.phases.at(0) ?? "exposure";
    if (!this.#cameras[wanted]) {
      const problem = `${path} has no ${CAMERAS[wanted]}, where Peregrine keeps the frames after ${wanted}`;
      throw new InputError("no-images", `${problem}. Check the file's layout.`);
    }
    this.layers = this.#layerNumbers(Math.max(...cameras.map(({ slices }) => slices)));
    this.frame = { width: cameras[0].width, height: cameras[0].height };

    const text = (name: string): string => String(file.attrs[name]?.value ?? "").trim();
    const positive = (name: string): number | undefined =>
      Number(text(name)) > 0 ? Number(text(name)) : undefined;
    const layerMm = positive("material/layer_thickness");
    this.name = text("core/build_name") || parse(path).name;
    this.bedMm = positive("printer/x_real_dimension");
    this.layerUm = layerMm && Math.round(layerMm * 1e4) / 10;
    this.recoatDirection = /^[+-]?[xy]$/.exec(
      text("printer/recoating_direction").toLowerCase(),
    )?.[0] as RecoatDirection;
  }

  /** On what the file leaves out. */
  get notes(): string[] {
    return this.#partIds ? [] : [`${this.#path} has no ${PART_IDS}, so no parts are measured.`];
  }

  /** A build that was cut short may have fewer slices of one kind than of another. */
  has(layer: number, what: Phase | "reference"): boolean {
    const slices = (what === "reference" ? this.#partIds : this.#cameras[what])?.slices ?? 0;
    return slices > 0 && layer <= (this.layers[slices - 1] ?? Infinity);
  }

  /** Frames hold 0 to 255 whatever their type, which is usually float. */
  image(layer: number, phase: Phase): GreyImage {
    const camera = this.#cameras[phase]!;
    const data = new Uint8Array(new Uint8ClampedArray(camera.read(this.layers.indexOf(layer))).buffer);
    return { width: camera.width, height: camera.height, data };
  }

  /** Its values are the parts' own ids. */
  reference(layer: number): ReferenceImage | undefined {
    if (!this.#partIds || !this.has(layer, "reference")) return undefined;
    const { width, height } = this.#partIds;
    const values = this.#partIds.read(this.layers.indexOf(layer));
    const ids = new Uint16Array(values);
    for (let at = 0; at < ids.length; at++) {
      if (ids[at] === values[at] && ids[at] <= MAX_PART_ID) continue;
      const problem = `${PART_IDS} in ${this.#path} holds ${values[at]} at layer ${layer}`;
      throw new InputError("bad-reference", `${problem}. Number the parts from 1 to ${MAX_PART_ID}.`);
    }
    return { width, height, spans: toSpans(ids, width) };
  }

  close(): void {
    this.#file.close();
  }

  #layerNumbers(slices: number): number[] {
    const given = this.#dataset(LAYER_NUMBERS);
    if (!given) return Array.from({ length: slices }, (_, at) => at + 1);
    const layers = Array.from(given.slice([[0, slices]]) as Uint32Array, Number);
    const rises = layers.every((layer, at) => Number.isInteger(layer) && layer > (layers[at - 1] ?? 0));
    if (rises && layers.length === slices) return layers;
    const problem = `${LAYER_NUMBERS} in ${this.#path} does not give each slice a layer, rising from 1`;
    throw new InputError("bad-hdf5", `${problem}. Correct it, or delete it.`);
  }

  #stack(path: string): LayerStack | undefined {
    const dataset = this.#dataset(path);
    return dataset && new LayerStack(dataset, this.#path);
  }

  /** HDF5 takes a path through a missing group for an error, so each step is looked up in turn. */
  #dataset(path: string): Dataset | undefined {
    let entity: ReturnType<File["get"]> = this.#file;
    for (const step of path.split("/"))
      entity = entity && "keys" in entity && entity.keys().includes(step) ? entity.get(step) : null;
    return entity && "filters" in entity ? entity : undefined;
  }
}
