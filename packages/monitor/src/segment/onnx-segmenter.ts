import { type GreyImage, type Phase, PHASES, type Spans, SpanWriter, SURFACE_DEFECTS } from "@bedtwin/scene";
import { firstLine, quoted, unusable } from "./contract.ts";
import { fitLighting, removeLighting } from "./lighting.ts";
import type { ModelSession, Tensor } from "./runtime.ts";
import { metalAlone, type Segmentation, type Segmenter } from "./segmenter.ts";

/** The names of a model's input and outputs; docs/model.md gives their shapes. */
export const MODEL_PORTS = {
  image: "image",
  metal: "metal",
  recoat: "recoat_defects",
  exposure: "exposure_defects",
} as const;

/** Images are padded to a multiple of this, so a network can halve them five times. */
export const SIZE_STEP_PX = 32;

/** As many as `isPowder` reads. */
const SKIPPED_BLOCKS = 4;

/** Runs a network that is shown the whole bed, and refuses at once one that breaks the contract. */
export async function wholeBedSegmenter(name: string, session: ModelSession): Promise<Segmenter> {
  const { image: _, ...outputs } = MODEL_PORTS;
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
  /** The last input's memory, unless a call is still using it. */
  #spare: Float32Array | undefined;

  constructor(name: string, session: ModelSession, knowsDefects: boolean) {
    this.name = name;
    this.only = knowsDefects ? undefined : "metal";
    this.#session = session;
  }

  async segment(image: GreyImage, phase: Phase): Promise<Segmentation> {
    if (this.only && phase === "recoat") return metalAlone(image);
    const width = Math.ceil(image.width / SIZE_STEP_PX) * SIZE_STEP_PX;
    const height = Math.ceil(image.height / SIZE_STEP_PX) * SIZE_STEP_PX;
    const data = this.#spare?.length === width * height ? this.#spare : new Float32Array(width * height);
    this.#spare = undefined;
    removeLighting(image, fitLighting(image), data, width);
    const dims = [1, 1, height, width];
    const outputs = await this.#session.run({ [MODEL_PORTS.image]: { data, dims } }).catch((error: Error) => {
      const input = `float32 [${dims.join(", ")}]`;
      throw unusable(
        this.name,
        `it must take any size of image, but fails on ${input} (${firstLine(error)})`,
      );
    });
    this.#spare = data;

    const cellOf = (port: string, planes: (cellPx: number) => number, shape: string): number => {
      const output = outputs[port];
      const cellPx = width / output.dims[3];
      const expected = [1, planes(cellPx), height / cellPx, width / cellPx];
      const fits = SIZE_STEP_PX % cellPx === 0 && cellPx >= 1 && output.dims.join() === expected.join();
      if (fits && output.data instanceof Float32Array) return cellPx;
      const found = `is [${output.dims.join(", ")}] for an image of ${width} by ${height}`;
      throw unusable(this.name, `its output "${port}" must be float32 ${shape}, but ${found}`);
    };
    const blockPx = cellOf(MODEL_PORTS.metal, (side) => side * side, "[1, 1, H, W] or [1, k², H/k, W/k]");
    const metal =
      phase === "exposure" ? positiveSpans(outputs[MODEL_PORTS.metal], blockPx, image) : new Uint16Array();
    if (this.only) return metalAlone(image, metal);
    const kinds = SURFACE_DEFECTS.length;
    const cellPx = PHASES.map((each) => cellOf(MODEL_PORTS[each], () => kinds, `[1, ${kinds}, H/k, W/k]`))[
      PHASES.indexOf(phase)
    ];
    const cells = {
      columns: Math.ceil(image.width / cellPx),
      rows: Math.ceil(image.height / cellPx),
      cellPx,
    };
    return {
      metal,
      cells,
      defects: cropPlanes(outputs[MODEL_PORTS[phase]], cells.columns, cells.rows),
    };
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
