import { InputError, type Size } from "@bedtwin/scene";
import type { Dataset } from "h5wasm";

/** The most that is read at once. */
const SLAB_BYTES = 128 * 2 ** 20;
const MAX_LAYERS = 100_000;
/** HDF5's classes of integers and of floats. */
const NUMBER_TYPES = [0, 1];
/** Deflate, shuffle, Fletcher-32, szip, n-bit and scale-offset. Any later filter is a plug-in. */
const LAST_BUILT_IN_FILTER = 6;

type Samples = Float32Array | Uint32Array | Uint8Array | BigInt64Array;

/** An HDF5 array of (layers, rows, columns), of which only a few layers are ever in memory. */
export class LayerStack implements Size {
  readonly slices: number;
  readonly width: number;
  readonly height: number;
  readonly #dataset: Dataset;
  readonly #name: string;
  readonly #slabLayers: number;
  #slab?: { first: number; samples: Samples };

  constructor(dataset: Dataset, file: string) {
    this.#dataset = dataset;
    this.#name = `${dataset.path} in ${file}`;
    const { shape, chunks, size, type, littleEndian } = dataset.metadata;
    if (shape?.length !== 3 || shape.includes(0) || !NUMBER_TYPES.includes(type))
      throw this.#refusal("is not an array of numbers by layer, row and column. Check the file's layout");
    [this.slices, this.height, this.width] = shape;
    const layerBytes = this.width * this.height * size;
    if (this.slices > MAX_LAYERS || layerBytes > SLAB_BYTES)
      throw this.#refusal(
        `is ${shape.join("×")}, over the limit of ${MAX_LAYERS} layers of 128 MiB. Cut it down`,
      );
    if (size > 1 && !littleEndian) throw this.#refusal("is big-endian. Save it as little-endian");
    const plugIn = dataset.filters.find(({ id }) => id > LAST_BUILT_IN_FILTER);
    if (plugIn) throw this.#refusal(`is compressed with ${plugIn.name}. Repack it with gzip`);
    // A chunk is unpacked whole, so the layers that share one are best read together.
    const depth = chunks?.[0] ?? 1;
    this.#slabLayers = Math.ceil(depth / Math.ceil(depth / Math.floor(SLAB_BYTES / layerBytes)));
  }

  /** Slices count from 0. */
  read(slice: number): ArrayLike<number> {
    const first = slice - (slice % this.#slabLayers);
    if (this.#slab?.first !== first) {
      this.#slab = undefined;
      try {
        this.#slab = { first, samples: this.#dataset.slice([[first, first + this.#slabLayers]]) as Samples };
      } catch (cause) {
        throw this.#refusal(`cannot be read at slice ${slice}. Check that the file is whole`, cause);
      }
    }
    const [pixels, at] = [this.width * this.height, slice - first];
    const samples = this.#slab.samples.subarray(at * pixels, (at + 1) * pixels);
    return typeof samples[0] === "bigint"
      ? Float64Array.from(samples as BigInt64Array, Number)
      : (samples as Uint8Array);
  }

  #refusal(problem: string, cause?: unknown): InputError {
    return new InputError("bad-hdf5", `${this.#name} ${problem}.`, { cause });
  }
}
