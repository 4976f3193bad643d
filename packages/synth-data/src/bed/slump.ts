import { dilateSpans, radians, type Spans, SpanWriter, subtractSpans } from "@bedtwin/scene";
import { Random } from "../random.ts";
import type { Bed } from "./bed.ts";
import { forEachRun } from "./masks.ts";
import { SmoothNoise } from "./smooth-noise.ts";

/** A wall of metal powder stands up to its angle of repose. What slides comes to rest at a lower angle. */
const REPOSE_DEG = 34;
const RESTING_DEG = 30;

/** Powder is not equally cohesive everywhere: in places both slopes are up to this share lower. */
const WEAKNESS = 0.2;
const WEAK_PATCH_PX = 20;

const ACROSS = [1, -1, 0, 0, 1, 1, -1, -1];
const DOWN = [0, 0, 1, -1, 1, -1, 1, -1];

/** Lets the rim of a hollow slide until it stands, losing no powder. */
export class Slump {
  readonly #bed: Bed;
  readonly #cohesion: SmoothNoise;
  /** How far each angle falls in one pixel. */
  readonly #reposeUm: number;
  readonly #restingUm: number;
  /** For each pixel, the share of those slopes that it can hold; 0 until it is needed. */
  #strengths?: Float32Array;
  /** The neighbour that set the last answer of `#highestUm`. */
  #downhill = 0;

  constructor(bed: Bed, seed: number) {
    const fallUm = (deg: number): number => Math.tan(radians(deg)) * 1000 * bed.grid.mmPerPx;
    this.#bed = bed;
    this.#cohesion = new SmoothNoise(WEAK_PATCH_PX, new Random(seed, "cohesion"));
    this.#reposeUm = fallUm(REPOSE_DEG);
    this.#restingUm = fallUm(RESTING_DEG);
  }

  /** The inside of a hollow sinks evenly with the plate, so slides start at its rim. Returns the pixels that slid. */
  settle(hollow: Spans): Spans {
    const { heightUm, metalUm, planeUm, grid } = this.#bed;
    const waiting: number[] = [];
    const rim = subtractSpans(dilateSpans(hollow, grid, 1), hollow);
    forEachRun(dilateSpans(rim, grid, 1), grid.width, (first, end) => {
      for (let index = first; index < end; index++) waiting.push(index);
    });
    const slid: number[] = [];
    for (const index of waiting) {
      const looseUm = heightUm[index] - (metalUm[index] - planeUm);
      if (looseUm < 1 || heightUm[index] <= this.#highestUm(index, this.#reposeUm)) continue;
      const loadUm = Math.min(looseUm, (heightUm[index] - this.#highestUm(index, this.#restingUm)) / 2);
      heightUm[index] -= loadUm;
      this.#slide(this.#downhill, loadUm);
      slid.push(index);
      waiting.push(index);
      for (let way = 0; way < ACROSS.length; way++) {
        const next = index + ACROSS[way] + DOWN[way] * grid.width;
        if (heightUm[next] > heightUm[index] + (1 - WEAKNESS) * this.#reposeUm) waiting.push(next);
      }
    }
    const writer = new SpanWriter();
    for (const index of Int32Array.from(new Set(slid)).sort()) {
      const column = index % grid.width;
      writer.add((index - column) / grid.width, column, column + 1, 1);
    }
    return writer.finish();
  }

  /** Carries powder downhill, leaving at each pixel as much as can rest there. */
  #slide(from: number, loadUm: number): void {
    const { heightUm } = this.#bed;
    for (let index = from; loadUm > 0; index = this.#downhill) {
      const roomUm = this.#highestUm(index, this.#restingUm) - heightUm[index];
      if (roomUm <= 0) continue;
      const leftUm = Math.min(loadUm, roomUm);
      heightUm[index] += leftUm;
      loadUm -= leftUm;
    }
  }

  /** How high a pixel can stand above its neighbours, if it may fall by `fallUm` in one pixel. */
  #highestUm(index: number, fallUm: number): number {
    const { heightUm, grid } = this.#bed;
    const { width, height } = grid;
    const row = (index / width) | 0;
    const column = index - row * width;
    const strengths = (this.#strengths ??= new Float32Array(heightUm.length));
    strengths[index] ||= 1 - WEAKNESS * Math.min(1, 0.6 * Math.abs(this.#cohesion.at(column, row)));
    const straightUm = fallUm * strengths[index];
    let highestUm = Infinity;
    for (let way = 0; way < ACROSS.length; way++) {
      const x = column + ACROSS[way];
      const y = row + DOWN[way];
      if (x < 0 || y < 0 || x >= width || y >= height) continue;
      const limitUm = heightUm[y * width + x] + (way < 4 ? straightUm : straightUm * Math.SQRT2);
      if (limitUm >= highestUm) continue;
      highestUm = limitUm;
      this.#downhill = y * width + x;
    }
    return highestUm;
  }
}
