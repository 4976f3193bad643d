import {
  compareMoments,
  type EncodedFrame,
  encodeFrame,
  InputError,
  isSameMoment,
  type Moment,
  momentOf,
  planBuild,
} from "@bedtwin/scene";
import { loadScenario, Simulation, step } from "@bedtwin/synth-data";

/** A simulation cannot step back, so each time that it starts again it also draws the layers just below its goal. */
const LOOK_BEHIND_LAYERS = 12;
const KEPT_MOMENTS = 20;

/** Draws any moment of a simulated build again, by building up to it. */
export class BuildRedrawer {
  #simulation: Simulation;
  readonly #drawn = new Map<string, EncodedFrame[]>();

  /** The scenario must hold every fault and action of the build. */
  static async of(source: object): Promise<BuildRedrawer> {
    const scenario = await loadScenario(source);
    return new BuildRedrawer(new Simulation(scenario, await planBuild(scenario)));
  }

  private constructor(simulation: Simulation) {
    this.#simulation = simulation;
  }

  /** As the camera sent them, one for each lamp. */
  async frames(goal: Moment): Promise<EncodedFrame[]> {
    if (!this.#drawn.has(nameOf(goal))) await this.#buildUpTo(goal);
    const frames = this.#drawn.get(nameOf(goal));
    if (!frames) throw new InputError("not-replayed", "The scenario does not come to this frame.");
    return frames;
  }

  async #buildUpTo(goal: Moment): Promise<void> {
    const isPast = compareMoments(this.#simulation.surface, goal) >= 0;
    if (isPast) this.#simulation = new Simulation(this.#simulation.scenario, this.#simulation.plan);
    const simulation = this.#simulation;
    const { surface } = simulation;
    const firstDrawn = goal.layer - (isPast ? LOOK_BEHIND_LAYERS : 0);
    while (compareMoments(surface, goal) < 0) {
      const before = momentOf(surface);
      step(simulation);
      if (isSameMoment(before, surface)) return;
      if (surface.layer >= firstDrawn && surface.phase === goal.phase) await this.#draw();
    }
  }

  async #draw(): Promise<void> {
    const { surface, plan } = this.#simulation;
    const frames = this.#simulation.photograph().map((frame) => encodeFrame(frame, plan.machine.look.sensor));
    this.#drawn.delete(nameOf(surface));
    this.#drawn.set(nameOf(surface), await Promise.all(frames));
    if (this.#drawn.size > KEPT_MOMENTS) this.#drawn.delete(this.#drawn.keys().next().value!);
  }
}

function nameOf({ layer, phase, attempt }: Moment): string {
  return `${layer} ${phase} ${attempt}`;
}
