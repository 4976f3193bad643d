import { type Lighting, removeLighting } from "@bedtwin/monitor";
import { PHASES, SpanReader, type Spans, SURFACE_DEFECTS, type SurfaceDefect } from "@bedtwin/scene";
import type { Random } from "@bedtwin/synth-data";
import type { Loss } from "./graph/loss.ts";
import { type BatchShape, CELL_PX, DEFECT_CHANNELS } from "./networks/architecture.ts";
import type { TrainingFrame } from "./samples/training-frames.ts";
import type { Batch } from "./trainer.ts";

export interface Example extends TrainingFrame {
  lighting: Lighting;
}

/** Where a crop lies in its frame. There are no quarter turns, which would make a streak look like hopping. */
export interface CropWindow {
  left: number;
  top: number;
  flipX: boolean;
  flipY: boolean;
}

/** A cell shows a defect from this many of its pixels; with fewer, but some, it is left out of the loss. */
const MIN_DEFECT_PX = 3;

/** How much more each class counts than powder in the class-weighted loss: most for those that cover least. */
const CLASS_WEIGHTS: Record<"metal" | SurfaceDefect, number> = {
  metal: 1.5,
  "super-elevation": 2,
  streak: 1.5,
  hopping: 1,
  "short-feed": 1.3,
  debris: 3,
  spatter: 1.5,
};

/** How much the metal head counts beside the defect head, which sums over six kinds. */
const METAL_HEAD = 2;

/** How much more the pixels on each side of a part's outline count. Areas are measured by them. */
const OUTLINE = 3;

/** Cuts crops from examples, and lays them out with their labels as the trainer takes them. */
export class BatchWriter {
  readonly batch: Required<Omit<Batch, `classes${string}`>>;
  readonly #crops: number;
  readonly #side: number;
  readonly #blockPx: number;
  readonly #weighted: boolean;
  readonly #mask: Uint8Array;
  #frame = new Float32Array();

  /** Metal is labelled by blocks of `blockPx` a side, as the network's head has it. */
  constructor({ crops, sidePx }: BatchShape, blockPx: number, loss: Loss) {
    const pixels = crops * sidePx ** 2;
    const scores = (pixels / CELL_PX ** 2) * DEFECT_CHANNELS;
    this.batch = {
      image: new Float32Array(pixels),
      metalTargets: new Float32Array(pixels),
      metalWeights: new Float32Array(pixels),
      defectsTargets: new Float32Array(scores),
      defectsWeights: new Float32Array(scores),
    };
    this.#crops = crops;
    this.#side = sidePx;
    this.#blockPx = blockPx;
    this.#mask = new Uint8Array(sidePx ** 2);
    this.#weighted = loss === "class-weighted";
  }

  write(crop: number, example: Example, window: CropWindow, random: Random): void {
    const slice = (data: Float32Array): Float32Array => {
      const size = data.length / this.#crops;
      return data.subarray(crop * size, (crop + 1) * size);
    };
    const { image, metalTargets, metalWeights, defectsTargets, defectsWeights } = this.batch;
    this.#writeImage(slice(image), example, window, random);
    this.#writeMetal(slice(metalTargets), slice(metalWeights), example, window);
    this.#writeDefects(slice(defectsTargets), slice(defectsWeights), example, window);
  }

  #writeImage(into: Float32Array, { bed, lighting }: Example, window: CropWindow, random: Random): void {
    if (this.#frame.length !== bed.data.length) this.#frame = new Float32Array(bed.data.length);
    const [frame, side] = [this.#frame, this.#side];
    // Cameras differ in gamma, and the lighting of a whole bed is fitted less closely than that of a sample.
    const unfitted = random.chance(0.4);
    removeLighting(bed, unfitted ? lighting.slice().fill(0, 1) : lighting, frame, bed.width);
    const gamma = random.logBetween(0.85, 1.2);
    const offset = 0.05 * random.normal() + (random.chance(0.15) ? random.between(-0.3, 0.15) : 0);
    const [perColumn, perRow] = [random.normal(), random.normal()].map((slope) => (0.03 * slope) / side);
    const step = window.flipX ? -1 : 1;
    for (let row = 0; row < side; row++) {
      const line = window.top + (window.flipY ? side - 1 - row : row);
      const first = line * bed.width + window.left + (window.flipX ? side - 1 : 0);
      const level = offset + perRow * (row - side / 2) - (perColumn * side) / 2;
      for (let column = 0; column < side; column++) {
        into[row * side + column] = gamma * frame[first + step * column] + level + perColumn * column;
      }
    }
  }

  #writeMetal(
    targets: Float32Array,
    weights: Float32Array,
    { phase, metal }: Example,
    window: CropWindow,
  ): void {
    targets.fill(0);
    const share = phase === "exposure" ? METAL_HEAD / this.batch.image.length : 0;
    weights.fill(share);
    const [side, blockPx, mask] = [this.#side, this.#blockPx, this.#mask.fill(0)];
    const pixels: number[] = [];
    this.#eachPixel(metal, window, (row, column) => {
      mask[row * side + column] = 1;
      pixels.push(row, column);
    });
    const indexOf = (row: number, column: number): number => {
      const block = Math.floor(row / blockPx) * (side / blockPx) + Math.floor(column / blockPx);
      return (block * blockPx + (row % blockPx)) * blockPx + (column % blockPx);
    };
    const isOutside = (row: number, column: number): boolean => {
      if (row < 0 || column < 0 || row >= side || column >= side || mask[row * side + column]) return false;
      weights[indexOf(row, column)] = share * OUTLINE;
      return true;
    };
    const emphasis = this.#weighted ? CLASS_WEIGHTS.metal : 1;
    for (let at = 0; at < pixels.length; at += 2) {
      const [row, column] = [pixels[at], pixels[at + 1]];
      const open =
        +isOutside(row - 1, column) +
        +isOutside(row + 1, column) +
        +isOutside(row, column - 1) +
        +isOutside(row, column + 1);
      targets[indexOf(row, column)] = 1;
      weights[indexOf(row, column)] = share * emphasis * (open > 0 ? OUTLINE : 1);
    }
  }

  #writeDefects(
    targets: Float32Array,
    weights: Float32Array,
    { phase, defects }: Example,
    window: CropWindow,
  ): void {
    const [kinds, columns] = [SURFACE_DEFECTS.length, this.#side / CELL_PX];
    const seen = new Uint16Array(columns ** 2 * kinds);
    const faint = new Uint16Array(seen.length);
    for (const { kind, spans, visible } of defects) {
      const [counts, plane] = [visible ? seen : faint, SURFACE_DEFECTS.indexOf(kind)];
      this.#eachPixel(spans, window, (row, column) => {
        counts[(Math.floor(row / CELL_PX) * columns + Math.floor(column / CELL_PX)) * kinds + plane]++;
      });
    }
    targets.fill(0);
    weights.fill(0);
    const share = 1 / (this.#crops * columns ** 2);
    const firstChannel = PHASES.indexOf(phase) * kinds;
    for (let at = 0; at < seen.length; at++) {
      const to = Math.floor(at / kinds) * DEFECT_CHANNELS + firstChannel + (at % kinds);
      if (seen[at] >= MIN_DEFECT_PX) {
        targets[to] = 1;
        weights[to] = share * (this.#weighted ? CLASS_WEIGHTS[SURFACE_DEFECTS[at % kinds]] : 1);
      } else if (seen[at] + faint[at] === 0) {
        weights[to] = share;
      }
    }
  }

  /** Visits the pixels of a mask that fall in the window, by their place in the crop. */
  #eachPixel(
    spans: Spans,
    { left, top, flipX, flipY }: CropWindow,
    visit: (row: number, column: number) => void,
  ): void {
    const last = this.#side - 1;
    for (const run = new SpanReader(spans); run.next();) {
      const row = run.row - top;
      if (row < 0 || row > last) continue;
      const end = Math.min(last + 1, run.end - left);
      for (let column = Math.max(0, run.start - left); column < end; column++) {
        visit(flipY ? last - row : row, flipX ? last - column : column);
      }
    }
  }
}
