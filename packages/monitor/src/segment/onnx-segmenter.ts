import {
  countPixels,
  type GreyImage,
  NAMED_DEFECTS,
  type Phase,
  PHASES,
  type Size,
  SpanReader,
  type Spans,
  SpanWriter,
  SURFACE_DEFECTS,
} from "@bedtwin/scene";
import { firstLine, quoted, unusable } from "./contract.ts";
import { fitLighting, removeLighting } from "./lighting.ts";
import type { ModelSession, Tensor } from "./runtime.ts";
import { metalAlone, type Segmentation, type Segmenter } from "./segmenter.ts";

/** The names of a model's inputs and outputs; docs/model.md gives their shapes. */
export const MODEL_PORTS = {
  image: "image",
  before: "before",
  metal: "metal",
  recoat: "recoat_defects",
  exposure: "exposure_defects",
  notBed: "not_bed",
  supports: "supports",
  thresholds: "thresholds",
} as const;

/** Images are padded to a multiple of this, so a network can halve them five times. */
export const SIZE_STEP_PX = 32;

/** As many as `isPowder` reads. */
const SKIPPED_BLOCKS = 4;

/** Runs a network that is shown the whole bed, and refuses at once one that breaks the contract. */
export async function wholeBedSegmenter(name: string, session: ModelSession): Promise<Segmenter> {
  const outputs = { metal: MODEL_PORTS.metal, recoat: MODEL_PORTS.recoat, exposure: MODEL_PORTS.exposure };
  // A model may mark metal alone, but not score defects in only one phase.
  const knowsDefects = PHASES.some((phase) => session.outputs.includes(outputs[phase]));
  const needed = knowsDefects ? Object.values(outputs) : [outputs.metal];
  const missing = needed.filter((output) => !session.outputs.includes(output));
  if (missing.length > 0) {
    throw unusable(name, `it lacks the output ${quoted(missing)}, and has ${quoted(session.outputs)}`);
  }
  const segmenter = new OnnxSegmenter(name, session, knowsDefects);
  // A wrong shape should show now, not at the first layer of a build.
  await segmenter.segment({ width: 96, height: 64, data: new Uint8Array(96 * 64) }, "exposure");
  return segmenter;
}

class OnnxSegmenter implements Segmenter {
  readonly name: string;
  readonly only: "metal" | undefined;
  readonly #session: ModelSession;
  /** The memory of the last inputs, and the frame that they show, unless a call is still using them. */
  #last: { image: GreyImage; ofImage: Float32Array; spare: Float32Array } | undefined;

  constructor(name: string, session: ModelSession, knowsDefects: boolean) {
    this.name = name;
    this.only = knowsDefects ? undefined : "metal";
    this.#session = session;
  }

  async segment(image: GreyImage, phase: Phase, before?: GreyImage): Promise<Segmentation> {
    if (this.only && phase === "recoat") return metalAlone(image);
    const [width, height] = [image.width, image.height].map(
      (side) => Math.ceil(side / SIZE_STEP_PX) * SIZE_STEP_PX,
    );
    const outputs = await this.#run({ width, height }, image, before);

    const cellOf = (
      port: string,
      shape: string,
      isRight: (planes: number, cellPx: number) => boolean,
    ): number => {
      const { dims, data } = outputs[port];
      const cellPx = width / dims[3];
      const fits =
        SIZE_STEP_PX % cellPx === 0 &&
        cellPx >= 1 &&
        dims.join() === [1, dims[1], height / cellPx, width / cellPx].join();
      if (fits && isRight(dims[1], cellPx) && data instanceof Float32Array) return cellPx;
      const found = `is [${dims.join(", ")}] for an image of ${width} by ${height}`;
      throw unusable(this.name, `its output "${port}" must be float32 ${shape}, but ${found}`);
    };
    const blockPx = cellOf(
      MODEL_PORTS.metal,
      "[1, 1, H, W] or [1, k², H/k, W/k]",
      (planes, side) => planes === side * side,
    );
    const metal =
      phase === "exposure" ? positiveSpans(outputs[MODEL_PORTS.metal], blockPx, image) : new Uint16Array();
    if (this.only) return metalAlone(image, metal);

    const kinds: number[] = [NAMED_DEFECTS.length, SURFACE_DEFECTS.length];
    const cellPx = PHASES.map((each) =>
      cellOf(MODEL_PORTS[each], `[1, ${kinds.join(" or ")}, H/k, W/k]`, (planes) => kinds.includes(planes)),
    )[PHASES.indexOf(phase)];
    const [columns, rows] = [image.width, image.height].map((side) => Math.ceil(side / cellPx));
    const [notBed, supports] = [MODEL_PORTS.notBed, MODEL_PORTS.supports].map((port) => {
      if (!outputs[port]) return undefined;
      cellOf(
        port,
        "[1, 1, H/k, W/k], with the k of the defects",
        (planes, side) => planes === 1 && side === cellPx,
      );
      return cropPlanes(outputs[port], columns, rows);
    });
    const defects = cropPlanes(outputs[MODEL_PORTS[phase]], columns, rows);
    const thresholds = outputs[MODEL_PORTS.thresholds]?.data;
    if (
      thresholds &&
      !(
        thresholds.length === outputs[MODEL_PORTS[phase]].dims[1] &&
        thresholds.every((score) => score > 0 && score <= 1)
      )
    )
      throw unusable(
        this.name,
        `its output "${MODEL_PORTS.thresholds}" must hold a score above 0 and up to 1 for each kind of defect`,
      );
    const certaintyIn = (mask: Spans): number => meanCertainty(outputs[MODEL_PORTS.metal], blockPx, mask);
    return { metal, certaintyIn, cells: { columns, rows, cellPx }, defects, notBed, supports, thresholds };
  }

  /** A model that takes the frame before is given zeros where there is none. */
  async #run({ width, height }: Size, image: GreyImage, before?: GreyImage): Promise<Record<string, Tensor>> {
    const [pixels, dims] = [width * height, [1, 1, height, width]];
    const last = this.#last?.ofImage.length === pixels ? this.#last : undefined;
    this.#last = undefined;
    const inputOf = (frame: GreyImage, into: Float32Array = new Float32Array(pixels)): Float32Array => {
      removeLighting(frame, fitLighting(frame), into, width);
      return into;
    };
    const ofImage = inputOf(image, last?.spare);
    const spare = last?.ofImage ?? new Float32Array(pixels);
    const feeds: Record<string, Tensor> = { [MODEL_PORTS.image]: { data: ofImage, dims } };
    if (this.#session.inputs.includes(MODEL_PORTS.before)) {
      if (!before) spare.fill(0);
      // In a build, the frame before is the last call's own.
      else if (before !== last?.image) inputOf(before, spare);
      feeds[MODEL_PORTS.before] = { data: spare, dims };
    }
    const outputs = await this.#session.run(feeds).catch((error: Error) => {
      const input = `float32 [${dims.join(", ")}]`;
      throw unusable(
        this.name,
        `it must take any size of image, but fails on ${input} (${firstLine(error)})`,
      );
    });
    this.#last = { image, ofImage, spare };
    return outputs;
  }
}

/** The pixels with a positive logit. Each plane holds one pixel of every block, so nothing is rearranged first. */
function positiveSpans({ data, dims }: Tensor, blockPx: number, { width, height }: GreyImage): Spans {
  const writer = new SpanWriter();
  const blocks = dims[3];
  const plane = dims[2] * blocks;
  const signs = new Int32Array(data.buffer, data.byteOffset, data.length);
  for (let row = 0; row < height; row++) {
    const first = (row % blockPx) * blockPx * plane + Math.floor(row / blockPx) * blocks;
    for (let start = 0; start < blocks; start += SKIPPED_BLOCKS) {
      if (isPowder(signs, first + start, plane, blockPx)) continue;
      for (
        let column = start * blockPx;
        column < Math.min(width, (start + SKIPPED_BLOCKS) * blockPx);
        column++
      )
        if (data[first + (column % blockPx) * plane + Math.floor(column / blockPx)] > 0)
          writer.add(row, column, column + 1, 1);
    }
  }
  return writer.finish();
}

function meanCertainty({ data, dims: [, , rows, columns] }: Tensor, blockPx: number, mask: Spans): number {
  let sum = 0;
  for (const run = new SpanReader(mask); run.next();) {
    const first = ((run.row % blockPx) * blockPx * rows + Math.floor(run.row / blockPx)) * columns;
    for (let column = run.start; column < run.end; column++)
      sum +=
        1 /
        (1 +
          Math.exp(
            -Math.abs(data[first + (column % blockPx) * rows * columns + Math.floor(column / blockPx)]),
          ));
  }
  return sum / countPixels(mask);
}

/** Whether the logits of the next few blocks all have their sign bit set, as on most of a bed. */
function isPowder(signs: Int32Array, first: number, plane: number, blockPx: number): boolean {
  let all = -1;
  for (let within = 0, at = first; within < blockPx; within++, at += plane)
    all &= signs[at] & signs[at + 1] & signs[at + 2] & signs[at + 3];
  return all < 0;
}

function cropPlanes(
  { data, dims: [, planes, height, width] }: Tensor,
  columns: number,
  rows: number,
): Float32Array {
  if (columns === width && rows === height) return data;
  const cropped = new Float32Array(planes * rows * columns);
  for (let plane = 0; plane < planes; plane++) {
    for (let row = 0; row < rows; row++) {
      const from = (plane * height + row) * width;
      cropped.set(data.subarray(from, from + columns), (plane * rows + row) * columns);
    }
  }
  return cropped;
}
