import { isDeepStrictEqual } from "node:util";
import { compareMoments, type Frame } from "@bedtwin/scene";
import { PixelArrayPool } from "./bed/pixel-array-pool.ts";
import { Simulation } from "./simulation.ts";
import { step } from "./stepping.ts";

/** A lookahead that restarts catches up by a few steps at a time, so that no call takes long. */
const MOST_STEPS = 4;

/**
 * A simulation that can draw its next frames while it waits for a verdict. A second simulation runs one step ahead, as
 * if nobody will intervene. If someone does, its frames are thrown away, so the build is that of a plain `Simulation`.
 */
export class LookaheadSimulation extends Simulation {
  readonly #planes = new PixelArrayPool();
  #lookahead?: Simulation;
  /** The frames that the lookahead has drawn. */
  #frames?: Frame[];

  foresee(): void {
    if (this.outcome) return;
    const lookahead = (this.#lookahead ??= new Simulation(
      this.recording(),
      this.plan,
      this.#planes.reclaimed(),
    ));
    for (let steps = 0; steps < MOST_STEPS && !lookahead.outcome && leadOf(lookahead, this) <= 0; steps++) {
      step(lookahead);
      this.#frames = leadOf(lookahead, this) > 0 ? lookahead.photograph() : undefined;
    }
  }

  protected override draw(): Frame[] {
    const [lookahead, frames] = [this.#lookahead, this.#frames];
    this.#frames = undefined;
    if (!lookahead || !frames || leadOf(lookahead, this) < 0) return super.draw();
    if (leadOf(lookahead, this) === 0 && isDeepStrictEqual(historyOf(lookahead), historyOf(this)))
      return frames;
    this.#lookahead = undefined;
    return super.draw();
  }
}

/** Positive if the first is at a later moment. */
function leadOf(a: Simulation, b: Simulation): number {
  return compareMoments(a.surface, b.surface);
}

/** With the seed and the plan, this decides every pixel. */
function historyOf(simulation: Simulation): unknown[] {
  const { faults, actions } = simulation.recording();
  return [faults, actions];
}
