import { isDeepStrictEqual } from "node:util";
import { compareMoments, type Frame } from "@bedtwin/scene";
import { PixelArrayPool } from "./bed/pixel-array-pool.ts";
import { Simulation } from "./simulation.ts";
import { step } from "./stepping.ts";

/** A scout that starts again catches up by a few steps at a time, so that no call takes long. */
const MOST_STEPS = 4;

/**
 * A simulation that can draw its next frames while it waits for a verdict. A second one scouts a step ahead, as if
 * nobody will intervene. If someone does, its frames are thrown away, so the build is that of a plain `Simulation`.
 */
export class LookaheadSimulation extends Simulation {
  readonly #planes = new PixelArrayPool();
  #scout?: Simulation;
  /** Of the scout's moment. */
  #frames?: Frame[];

  foresee(): void {
    if (this.outcome) return;
    const scout = (this.#scout ??= new Simulation(this.recording(), this.plan, this.#planes.reclaimed()));
    for (let steps = 0; steps < MOST_STEPS && !scout.outcome && leadOf(scout, this) <= 0; steps++) {
      step(scout);
      this.#frames = leadOf(scout, this) > 0 ? scout.photograph() : undefined;
    }
  }

  protected override draw(): Frame[] {
    const [scout, frames] = [this.#scout, this.#frames];
    this.#frames = undefined;
    if (!scout || !frames || leadOf(scout, this) < 0) return super.draw();
    if (leadOf(scout, this) === 0 && isDeepStrictEqual(historyOf(scout), historyOf(this))) return frames;
    this.#scout = undefined;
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
