import { basename, parse } from "node:path";
import {
  type BitLayout,
  bitLayoutSchema,
  conform,
  type GreyImage,
  InputError,
  PartNumbering,
  type Phase,
  type ReferenceImage,
  readDocument,
  readGreyImage,
  readReferenceLayer,
} from "@bedtwin/scene";
import type { RecoatDirection } from "../result.ts";
import { PeregrineFile, isHdf5 } from "./peregrine/peregrine-file.ts";
import { type PairedFrame, pairFrames } from "./folder/pairing.ts";

export interface SourceFrame extends PairedFrame {
  /** Names its mask, if its file's name cannot. */
  stem?: string;
}

/** One phase of a recorded build. */
export interface FrameSource {
  /** In layer order. */
  frames: SourceFrame[];
  notes: string[];
  /** What the recording says of itself. */
  bedMm?: number;
  recoatDirection?: RecoatDirection;
  /** Whether a frame is known to show the bed and no more. */
  isBedOnly: boolean;
  load(frame: SourceFrame): Promise<[GreyImage, ReferenceImage | undefined]>;
  /** The reference with its parts' ids. Call this in layer order. */
  numbered(reference: ReferenceImage): ReferenceImage;
  close?(): void;
}

export interface SourceOptions {
  phase: Phase;
  /** A folder of references, or one file to hold every frame against. */
  reference?: string;
  /** How references in colour pack their ids, or a YAML or JSON file that says so. */
  layout?: string | BitLayout;
}

/** `source` is a folder of frames, one frame, or a file in Peregrine's layout. */
export async function openSource(source: string, options: SourceOptions): Promise<FrameSource> {
  const { phase, reference: references } = options;
  if (isHdf5(source)) {
    if (references === undefined) return openPeregrine(source, phase);
    throw new InputError(
      "bad-flags",
      `The references of ${source} are its own part_ids. Leave out --reference.`,
    );
  }
  const layout =
    typeof options.layout === "string"
      ? await readDocument(options.layout, (data) => conform(bitLayoutSchema, data))
      : options.layout;
  const numbering = new PartNumbering();
  return {
    ...(await pairFrames(source, references)),
    isBedOnly: references !== undefined,
    load: ({ path, reference }) =>
      Promise.all([readGreyImage(path), reference && readReferenceLayer(reference.path, layout)]),
    numbered: (reference) => ({ ...reference, spans: numbering.label(reference) }),
  };
}

async function openPeregrine(path: string, phase: Phase): Promise<FrameSource> {
  const build = await PeregrineFile.open(path, phase);
  const frames = build.layers
    .filter((layer) => build.has(layer, phase))
    .map((layer): SourceFrame => {
      const frame = { file: basename(path), path, layer };
      const stem = `${parse(path).name}_${String(layer).padStart(5, "0")}`;
      return { ...frame, stem, reference: build.has(layer, "reference") ? frame : undefined };
    });
  return {
    frames,
    notes: build.notes,
    bedMm: build.bedMm,
    recoatDirection: build.recoatDirection,
    isBedOnly: true,
    load: async ({ layer }) => [build.image(layer, phase), build.reference(layer)],
    numbered: (reference) => reference,
    close: () => build.close(),
  };
}
