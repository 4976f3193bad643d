import type { Random } from "@bedtwin/synth-data";
import { framesOfBuild, type TrainingFrame } from "./training-frames.ts";

/**
 * A frame costs more to make than a crop does to learn from, so each synthetic build serves for several crops.
 * Every network's usual run goes through the same builds, however many steps it takes. The first come in two at a step,
 * so that a trial of a few steps makes few.
 */
const BUILDS = { atStart: 40, inAll: 15_000, kept: 1500 };

/** The synthetic builds that a step of training may draw on. They are made when first drawn, and dropped once old. */
export class BuildCache<Example> {
  readonly #seed: number;
  readonly #usualSteps: number;
  readonly #examplesOf: (frames: TrainingFrame[]) => Example[];
  readonly #builds = new Map<number, Example[]>();
  #range: [oldest: number, newest: number] = [0, 0];

  constructor(seed: number, usualSteps: number, examplesOf: (frames: TrainingFrame[]) => Example[]) {
    this.#seed = seed;
    this.#usualSteps = usualSteps;
    this.#examplesOf = examplesOf;
  }

  moveTo(step: number): void {
    const newest =
      Math.min(BUILDS.atStart, 2 * (step + 1)) + Math.floor((step * BUILDS.inAll) / this.#usualSteps);
    const oldest = Math.max(0, newest - BUILDS.kept);
    for (const number of this.#builds.keys()) if (number < oldest) this.#builds.delete(number);
    this.#range = [oldest, newest];
  }

  holdFirst(builds: number): void {
    this.#range = [0, builds - 1];
  }

  draw(random: Random): Example {
    for (;;) {
      const number = random.integer(...this.#range);
      if (!this.#builds.has(number))
        this.#builds.set(number, this.#examplesOf([...framesOfBuild(this.#seed, number)]));
      const examples = this.#builds.get(number)!;
      if (examples.length > 0) return random.pick(examples);
    }
  }
}
