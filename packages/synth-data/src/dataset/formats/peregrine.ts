import {
  combineSpans,
  mapSpans,
  paintSpans,
  type Phase,
  type Spans,
  subtractSpans,
  uniteSpans,
} from "@bedtwin/scene";
import type { Dataset, File } from "h5wasm/node";
import { CLASSES, IGNORE, maskPixels, type ObjectClass, type Sample } from "../sample.ts";
import { remakeSample } from "../generate-samples.ts";
import type { Format, Packed } from "./format.ts";
import { asBytes, BOOLEAN_PLACEHOLDER, replacePlaceholders, WITHOUT_CHECKSUMS } from "./hdf5-booleans.ts";

/** The classes of Peregrine's release v2023-11 in the order of their ids, with ours that each stands for. */
const PEREGRINE_CLASSES: Record<string, ObjectClass[]> = {
  Powder: [],
  Printed: ["part", "support"],
  "Recoater Hopping": ["hopping"],
  "Recoater Streaking": ["streak"],
  "Incomplete Spreading": ["short-feed"],
  Swelling: [],
  Debris: ["debris"],
  "Super-Elevation": ["super-elevation"],
  Spatter: ["spatter"],
  Misprint: [],
  "Over Melting": [],
  "Under Melting": [],
};
const NAMES = Object.keys(PEREGRINE_CLASSES);

type Slice = Record<Phase, Sample>;

/** An array with an image for each slice. One that is not drawn reads as 0, and takes no room. */
interface PixelStack {
  name: string;
  type: "<f" | "<I" | "boolean";
  draw(slice: Slice): ArrayBufferView | undefined;
}

/** An HDF5 file for each build, with a slice for each of its sampled layers. */
export const peregrine: Format<Packed> = {
  layout: {
    "peregrine/SPLIT/SEED.hdf5":
      "A build in Peregrine's layout. `slices/layer_numbers` says which layer each slice is, and `slices/ignored` what not to score",
  },
  packed: true,
  needs: {
    rectified: "Peregrine's layout holds the bed from above",
    bothPhases: "Peregrine's layout holds both phases of a layer",
  },
  bytes: (pixels) => 0.95 * pixels,
  open(out, _task, recipe) {
    let build: { file: string; layers: Map<number, Partial<Slice>> } | undefined;
    const flush = async (): Promise<void> => {
      if (!build) return;
      const slices: Slice[] = [];
      for (const [layer, { recoat, exposure }] of build.layers) {
        // A slice has both frames, even where the count leaves room for one.
        const { seed } = (recoat ?? exposure)!;
        slices.push({
          recoat: recoat ?? (await remakeSample(recipe, { seed, layer, phase: "recoat" })),
          exposure: exposure ?? (await remakeSample(recipe, { seed, layer, phase: "exposure" })),
        });
      }
      await writeBuild(out.reserve(build.file), slices);
    };
    return {
      async add(sample) {
        const file = `peregrine/${sample.split}/${sample.seed}.hdf5`;
        if (file !== build?.file) {
          await flush();
          build = { file, layers: new Map() };
        }
        build.layers.set(sample.layer, { ...build.layers.get(sample.layer), [sample.phase]: sample });
        return { file };
      },
      close: flush,
    };
  },
};

async function writeBuild(path: string, slices: Slice[]): Promise<void> {
  const h5 = await import("h5wasm/node");
  await h5.ready;
  // HDF5 stamps each dataset with the time, and h5wasm cannot turn that off. Nothing else runs before the clock is back.
  const clock = globalThis.Date;
  const { now } = clock;
  clock.now = () => 0;
  try {
    const stacks = stacksOf(slices[0].exposure);
    const empty = new h5.File(path, "w", WITHOUT_CHECKSUMS);
    layOut(empty, stacks, slices);
    empty.close();
    replacePlaceholders(path);
    const file = new h5.File(path, "a");
    for (const stack of stacks) fill(file, stack, slices);
    file.close();
  } finally {
    clock.now = now;
  }
}

function layOut(file: File, stacks: PixelStack[], slices: Slice[]): void {
  const { seed, width, height, bedMm, layerUm, recoater } = slices[0].exposure;
  const attributes = {
    "core/build_name": `synthetic-${seed}`,
    "material/layer_thickness": layerUm / 1000,
    "printer/x_real_dimension": bedMm[0],
    "printer/y_real_dimension": bedMm[1],
    "printer/x_camera_dimension": width,
    "printer/y_camera_dimension": height,
    "printer/recoating_direction": recoater,
  };
  for (const [name, value] of Object.entries(attributes)) file.create_attribute(name, value);
  for (const group of ["slices", "slices/camera_data", "slices/camera_data/visible"])
    file.create_group(group);
  file.create_group("slices/segmentation_results").create_attribute("class_names", NAMES);
  file.create_dataset({
    name: "slices/layer_numbers",
    data: Uint32Array.from(slices, ({ exposure }) => exposure.layer),
  });

  for (const { name, type } of stacks) {
    file
      .create_dataset({
        name: `slices/${name}`,
        data: type === "boolean" ? new Map(BOOLEAN_PLACEHOLDER.map(([member]) => [member, []])) : [],
        dtype: type === "boolean" ? BOOLEAN_PLACEHOLDER : type,
        shape: [0, height, width],
        maxshape: [slices.length, height, width],
        chunks: [1, height, width],
        compression: "gzip",
        compression_opts: 1,
      })
      .resize([slices.length, height, width]);
  }
}

function fill(file: File, { name, type, draw }: PixelStack, slices: Slice[]): void {
  const stored = file.get(`slices/${name}`) as Dataset;
  const dataset = type === "boolean" ? asBytes(stored) : stored;
  for (const [at, slice] of slices.entries()) {
    const pixels = draw(slice);
    if (pixels) dataset.write_slice([[at, at + 1]], pixels);
  }
}

function stacksOf({ width, height }: Sample): PixelStack[] {
  const stacks: PixelStack[] = [];
  const stack = (name: string, type: PixelStack["type"], draw: PixelStack["draw"]): void =>
    void stacks.push({ name, type, draw });
  const painted = (spans: Spans, under = 0): Uint8Array | undefined =>
    spans.length > 0 || under
      ? paintSpans(spans, new Uint8Array(width * height).fill(under), width, 1 - under)
      : undefined;

  stack("camera_data/visible/0", "<f", ({ exposure }) => new Float32Array(exposure.image.data));
  stack("camera_data/visible/1", "<f", ({ recoat }) => new Float32Array(recoat.image.data));
  stack("part_ids", "<I", ({ exposure }) => new Uint32Array(maskPixels(exposure, "reference")));
  stack("sample_ids", "<I", () => undefined);
  stack("ignored", "boolean", (slice) =>
    painted(
      subtractSpans(
        pixelsOf(slice, (id) => id === IGNORE),
        pixelsOf(slice, (id) => id !== IGNORE),
      ),
    ),
  );
  for (const [id, name] of NAMES.entries()) {
    stack(`segmentation_results/${id}`, "boolean", (slice) => {
      if (name === "Powder") return painted(pixelsOf(slice, Boolean), 1);
      if (name === "Misprint") return painted(misprintOf(slice.exposure));
      return painted(pixelsOf(slice, (own) => PEREGRINE_CLASSES[name].includes(CLASSES[own] as ObjectClass)));
    });
  }
  return stacks;
}

/** Peregrine labels a layer and not a frame, so a pixel has each class that either frame gives it. */
function pixelsOf(slice: Slice, isWanted: (classId: number) => boolean): Spans {
  return uniteSpans(Object.values(slice).map(({ masks }) => mapSpans(masks.classes, (id) => +isWanted(id))));
}

/** Where a part that deviates differs from its reference. */
function misprintOf({ masks, deviations }: Sample): Spans {
  const deviates = (id: number): boolean => deviations.some(({ part }) => part === id);
  return combineSpans(
    masks.parts,
    masks.reference,
    (built, planned) => +(built !== planned && (deviates(built) || deviates(planned))),
  );
}
