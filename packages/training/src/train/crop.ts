import { type Lighting, removeLighting } from "@bedtwin/monitor";
import { clamp, SpanReader, type Spans, SURFACE_DEFECTS, type SurfaceDefect } from "@bedtwin/scene";
import type { Random } from "@bedtwin/synth-data";
import type { Loss } from "./graph/loss.ts";
import {
  type BatchShape,
  CELL_PX,
  countsAs,
  DEFECT_CHANNELS,
  defectChannel,
  NOT_BED_CHANNEL,
  SUPPORTS_CHANNEL,
} from "./networks/architecture.ts";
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
const MIN_DEFECT_PX = 2;

/** How much more each class counts than powder in the class-weighted loss: most for those that cover least. */
const CLASS_WEIGHTS: Record<"metal" | SurfaceDefect, number> = {
  metal: 2.1,
  "super-elevation": 3,
  streak: 1.5,
  hopping: 1,
  "short-feed": 1.8,
  debris: 3,
  spatter: 2.5,
  anomaly: 1,
};

/** How much the metal head counts beside the defect head, which sums over the kinds. */
export const METAL_HEAD = 2;

/** How much more the pixels on each side of a part's outline count. Areas are measured by them. */
const OUTLINE = 3;

/** The share of crops that come with the frame before, of those that can do without it. */
const WITH_BEFORE = 0.25;

/** In a single frame, a sliver of these along its border looks like the chamber's wall, so missing it counts less. */
const BORDER = { kinds: ["streak", "short-feed", "anomaly"], cells: 1, weight: 0.15 } as const;

/** How a camera's response and a poor fit of the lighting change a crop's log greys. */
interface Response {
  gamma: number;
  offset: number;
  perColumn: number;
  perRow: number;
}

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
      before: new Float32Array(pixels),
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
    const { image, before, metalTargets, metalWeights, defectsTargets, defectsWeights } = this.batch;
    const hasBefore = this.#writeImages(slice(image), slice(before), example, window, random);
    this.#writeMetal(slice(metalTargets), slice(metalWeights), example, window);
    this.#writeDefects(slice(defectsTargets), slice(defectsWeights), example, window);
    if (!hasBefore) this.#easeBorder(slice(defectsTargets), slice(defectsWeights), example);
  }

  /** Says whether it wrote the frame before. */
  #writeImages(
    image: Float32Array,
    before: Float32Array,
    example: Example,
    window: CropWindow,
    random: Random,
  ): boolean {
    // The lighting of a whole bed is fitted less closely than that of a sample.
    const unfitted = random.chance(0.4);
    const response: Response = {
      // Some software stretches the contrast of the frames that it saves.
      gamma: random.chance(0.3) ? random.logBetween(0.65, 2.8) : random.logBetween(0.85, 1.2),
      offset: 0.05 * random.normal() + (random.chance(0.15) ? random.between(-0.3, 0.15) : 0),
      perColumn: (0.03 * random.normal()) / this.#side,
      perRow: (0.03 * random.normal()) / this.#side,
    };
    this.#writeImage(image, example, unfitted, window, response);
    if (!example.before || !(example.needsBefore || random.chance(WITH_BEFORE))) {
      before.fill(0);
      return false;
    }

    // Between two frames the lamp flickers, and the camera may shake or be knocked.
    const shakePx = random.chance(0.88) ? 0 : random.pick([1, 1, 1, 2, 8]);
    const shaken = (start: number, size: number): number =>
      clamp(start + random.integer(-shakePx, shakePx), 0, size - this.#side);
    const { width, height } = example.bed;
    this.#writeImage(
      before,
      example.before,
      unfitted,
      { ...window, left: shaken(window.left, width), top: shaken(window.top, height) },
      { ...response, offset: response.offset + random.logBetween(0.003, 0.04) * random.normal() },
    );
    return true;
  }

  #writeImage(
    into: Float32Array,
    { bed, lighting }: Pick<Example, "bed" | "lighting">,
    unfitted: boolean,
    window: CropWindow,
    { gamma, offset, perColumn, perRow }: Response,
  ): void {
    if (this.#frame.length !== bed.data.length) this.#frame = new Float32Array(bed.data.length);
    const [frame, side] = [this.#frame, this.#side];
    removeLighting(bed, unfitted ? lighting.slice().fill(0, 1) : lighting, frame, bed.width);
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

  #writeDefects(targets: Float32Array, weights: Float32Array, example: Example, window: CropWindow): void {
    const { phase, defects, notBed, supports } = example;
    targets.fill(0);
    weights.fill(0);
    const share = 1 / (this.#crops * (this.#side / CELL_PX) ** 2);
    for (const kind of SURFACE_DEFECTS) {
      const own = defects.filter((each) => countsAs(each.kind, kind));
      const [seen, faint] = [true, false].map((visible) =>
        this.#pixelsByCell(
          own.filter((each) => each.visible === visible).map(({ spans }) => spans),
          window,
        ),
      );
      const emphasis = this.#weighted ? CLASS_WEIGHTS[kind] : 1;
      for (let cell = 0, to = defectChannel(phase, kind); cell < seen.length; cell++, to += DEFECT_CHANNELS) {
        targets[to] = +(seen[cell] >= MIN_DEFECT_PX);
        weights[to] = targets[to] ? share * emphasis : seen[cell] + faint[cell] === 0 ? share : 0;
      }
    }
    for (const [channel, spans] of [
      [NOT_BED_CHANNEL, notBed],
      [SUPPORTS_CHANNEL, supports],
    ] as const) {
      if (!spans) continue;
      const covered = this.#pixelsByCell([spans], window);
      for (let cell = 0, to = channel; cell < covered.length; cell++, to += DEFECT_CHANNELS) {
        targets[to] = +(2 * covered[cell] >= CELL_PX ** 2);
        weights[to] = targets[to] || covered[cell] === 0 ? share : 0;
      }
    }
  }

  #easeBorder(targets: Float32Array, weights: Float32Array, { phase }: Example): void {
    const columns = this.#side / CELL_PX;
    for (let cell = 0; cell < columns ** 2; cell++) {
      const [row, column] = [Math.floor(cell / columns), cell % columns];
      const fromSide = Math.min(row, columns - 1 - row);
      for (const kind of BORDER.kinds) {
        const inset = kind === "streak" ? fromSide : Math.min(fromSide, column, columns - 1 - column);
        const at = cell * DEFECT_CHANNELS + defectChannel(phase, kind);
        if (inset < BORDER.cells && targets[at]) weights[at] *= BORDER.weight;
      }
    }
  }

  #pixelsByCell(masks: Spans[], window: CropWindow): Uint16Array {
    const columns = this.#side / CELL_PX;
    const counts = new Uint16Array(columns ** 2);
    for (const spans of masks)
      this.#eachPixel(spans, window, (row, column) => {
        counts[Math.floor(row / CELL_PX) * columns + Math.floor(column / CELL_PX)]++;
      });
    return counts;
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
