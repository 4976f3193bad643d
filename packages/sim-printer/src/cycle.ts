import type { Frame, Moment, Outcome, Phase } from "@bedtwin/scene";
import type { Simulation } from "@bedtwin/synth-data";
import type { Clock } from "./clock.ts";

/** The machine's moving parts: it spreads or exposes when told to, and photographs the result. */
export class Cycle {
  readonly simulation: Simulation;
  readonly layerCount: number;
  /** Where the computing time went. */
  readonly timeMs = { simulate: 0, render: 0 };
  readonly #clock: Clock;

  /** With `layers`, the job ends there. */
  constructor(simulation: Simulation, clock: Clock, layers = Infinity) {
    this.simulation = simulation;
    this.layerCount = Math.min(layers, simulation.plan.layerCount);
    this.#clock = clock;
  }

  /** The last look at the bed; layer 0 before the first. */
  get moment(): Moment {
    const { layer, phase, attempt } = this.simulation.surface;
    return { layer, phase, attempt };
  }

  /** Whether fresh powder is waiting for the laser. */
  get isCoated(): boolean {
    return this.moment.layer > 0 && this.moment.phase === "recoat";
  }

  get outcome(): Outcome | undefined {
    const { outcome, layersBuilt } = this.simulation;
    return outcome ?? (layersBuilt >= this.layerCount ? "completed" : undefined);
  }

  /** Returns no frames if the build ended before the step was made. */
  step(phase: Phase): Frame[] {
    const before = this.moment;
    const startMs = this.#clock.nowMs();
    if (phase === "recoat") this.simulation.recoat();
    else this.simulation.expose();
    const steppedMs = this.#clock.nowMs();
    const frames = isSameMoment(before, this.moment) ? [] : this.simulation.photograph();
    this.timeMs.simulate += steppedMs - startMs;
    this.timeMs.render += this.#clock.nowMs() - steppedMs;
    return frames;
  }
}

export function isSameMoment(a: Moment, b: Moment): boolean {
  return a.layer === b.layer && a.phase === b.phase && a.attempt === b.attempt;
}
