import { NOTHING, radians, type Spans, SpanWriter } from "@bedtwin/scene";
import { Random } from "../random.ts";
import type { Bed } from "./bed.ts";
import { forEachRun } from "./masks.ts";
import { Undulation } from "./undulation.ts";

/** A wall of metal powder stands up to its angle of repose. It then slides, and stops at a lower angle. */
const REPOSE_DEG = 34;
const SETTLED_DEG = 28;

/** Powder is not equally cohesive everywhere: in places it slides at a slope that is up to this share lower. */
const WEAKNESS = 0.3;

const ACROSS = [1, -1, 0, 0, 1, 1, -1, -1];
const DOWN = [0, 0, 1, -1, 1, -1, 1, -1];

/** Lets the walls of a hollow slide until they stand, losing no powder. */
export class Slump {
  readonly #bed: Bed;
  readonly #seed: number;
  /** 1 for a pixel that waits to be looked at. */
  #waiting?: Uint8Array;

  constructor(bed: Bed, seed: number) {
    this.#bed = bed;
    this.#seed = seed;
  }

  /** Returns the pixels that lost powder. */
  settle(hollow: Spans): Spans {
    const { heightUm, metalUm, planeUm, grid } = this.#bed;
    const { width, height } = grid;
    const [standsUm, settlesUm] = [REPOSE_DEG, SETTLED_DEG].map(
      (deg) => Math.tan(radians(deg)) * 1000 * grid.mmPerPx,
    );
    const waiting = (this.#waiting ??= new Uint8Array(heightUm.length));
    let queue: number[] = [];
    const wake = (index: number): void => {
      if (waiting[index] === 0) queue.push(index);
      waiting[index] = 1;
    };
    const wakeAround = (index: number, aboveUm: number): void => {
      for (let way = 0; way < ACROSS.length; way++) {
        const next = index + ACROSS[way] + DOWN[way] * width;
        if (heightUm[next] > aboveUm) wake(next);
      }
    };
    const leastUm = (1 - WEAKNESS) * standsUm;
    forEachRun(hollow, width, (first, end) => {
      for (let index = first; index < end; index++) {
        if (heightUm[index] < -leastUm) wakeAround(index, heightUm[index] + leastUm);
      }
    });
    if (queue.length === 0) return NOTHING;

    const cohesion = new Undulation(20, new Random(this.#seed, "cohesion"));
    const givers = new Uint8Array(heightUm.length);
    const rows = new Uint8Array(height);
    while (queue.length > 0) {
      const round = queue;
      queue = [];
      for (const index of round) {
        waiting[index] = 0;
        const row = (index / width) | 0;
        const column = index - row * width;
        const strength = 1 - WEAKNESS * Math.min(1, 0.6 * Math.abs(cohesion.at(column, row)));
        let [steepestUm, lowest, run] = [standsUm * strength, -1, 1];
        for (let way = 0; way < ACROSS.length; way++) {
          const x = column + ACROSS[way];
          const y = row + DOWN[way];
          if (x < 0 || y < 0 || x >= width || y >= height) continue;
          const length = way < 4 ? 1 : Math.SQRT2;
          const fallUm = (heightUm[index] - heightUm[y * width + x]) / length;
          if (fallUm <= steepestUm) continue;
          steepestUm = fallUm;
          lowest = y * width + x;
          run = length;
        }
        const looseUm = heightUm[index] - (metalUm[index] - planeUm);
        if (lowest < 0 || looseUm < 1) continue;
        const movedUm = Math.min(looseUm, ((steepestUm - settlesUm * strength) * run) / 2);
        heightUm[index] -= movedUm;
        heightUm[lowest] += movedUm;
        givers[index] = rows[row] = 1;
        wake(index);
        wake(lowest);
        wakeAround(index, heightUm[index] + leastUm);
      }
    }
    const writer = new SpanWriter();
    rows.forEach((hasGiver, row) => {
      for (let column = 0; hasGiver && column < width; column++) {
        if (givers[row * width + column] === 1) writer.add(row, column, column + 1, 1);
      }
    });
    return writer.finish();
  }
}
