import { doseSchema, InputError, type Scenario } from "@bedtwin/scene";
import { buildUpTo, type FaultSpec, type Simulation, type TruthEvent } from "@bedtwin/synth-data";
import { costOf } from "@bedtwin/validation";
import type { DrillRun, TraineeAction, DrillOrder } from "../api.ts";
import type { DrillPlate } from "../drill-plate.ts";

/** What one press adds to the dose. */
const DOSE_STEP = 0.7;

/** Called after each step of the machine within the watched layers. */
export type StepObserver = (simulation: Simulation) => Promise<void> | void;

/** How a build ended, and what happened in it. */
export interface WatchedOutcome extends Pick<DrillRun, "outcome" | "layersBuilt" | "cost" | "parts"> {
  actions: TraineeAction[];
  /** The one of them after which nothing more was melted: an abort, or the exclusion of the last unfinished part. */
  stoppedBy?: TraineeAction;
  truth: TruthEvent[];
}

/**
 * The watched layers of a build. The machine always waits with fresh powder down, where every order makes sense,
 * so an order is known by its layer alone.
 */
export class WatchedBuild {
  readonly simulation: Simulation;
  readonly actions: TraineeAction[] = [];
  readonly #lastLayer: number;
  readonly #onStep: StepObserver;
  #isPastLastLayer = false;
  #stoppedBy?: TraineeAction;

  static async begin(
    plate: DrillPlate,
    scenario: Scenario<FaultSpec>,
    onStep: StepObserver,
  ): Promise<WatchedBuild> {
    const [first, last] = plate.layers;
    const simulation = plate.buildBelow(scenario, first);
    const build = new WatchedBuild(simulation, last, onStep);
    if (!build.isOver) {
      await onStep(simulation);
      await build.#recoat();
    }
    if (!build.isOver) return build;
    const problem = `The recoater jams in layer ${build.layer}, and the drill starts in layer ${first}`;
    throw new InputError("drill-too-late", `${problem}. Support the parts, or choose lower layers.`);
  }

  private constructor(simulation: Simulation, lastLayer: number, onStep: StepObserver) {
    this.simulation = simulation;
    this.#lastLayer = lastLayer;
    this.#onStep = onStep;
  }

  /** The layer that waits for the laser. */
  get layer(): number {
    return this.simulation.surface.layer;
  }

  get isOver(): boolean {
    return this.#isPastLastLayer || this.simulation.outcome !== undefined;
  }

  async next(): Promise<void> {
    this.#isPastLastLayer = this.layer === this.#lastLayer;
    if (this.#isPastLastLayer) return;
    this.simulation.expose();
    await this.#onStep(this.simulation);
    await this.#recoat();
  }

  async obey(order: DrillOrder): Promise<void> {
    const { simulation, layer } = this;
    if (order.action === "raise-dose") {
      const dose = Math.min(doseSchema.maxValue!, simulation.settings.dose + DOSE_STEP);
      simulation.act({ action: "set-dose", dose });
    } else if (order.action === "exclude-part") simulation.act(order);
    else if (order.action === "replace-blade" || order.action === "abort")
      simulation.act({ action: order.action });
    const given = { ...order, layer };
    this.actions.push(given);
    if (order.action === "abort" || !this.#hasPartsToMelt) this.#stoppedBy ??= given;
    if (spreadsAgain(order)) await this.#recoat();
  }

  /** Gives each order in its layer, up to the last watched layer. */
  async repeat(actions: readonly TraineeAction[]): Promise<void> {
    while (!this.isOver) {
      for (const given of actions.filter(({ layer }) => layer === this.layer)) await this.obey(given);
      if (!this.isOver) await this.next();
    }
  }

  /** Lets the rest be built with nobody watching. */
  finish(): WatchedOutcome {
    const { simulation, actions } = this;
    buildUpTo(simulation, Infinity);
    const cost = costOf(simulation);
    const parts = simulation.parts().map(({ id, state }, at) => {
      const isUnfinished = state === "sound" && cost.lostParts.includes(id);
      return {
        id,
        name: simulation.plan.parts[at].name,
        state: isUnfinished ? ("unfinished" as const) : state,
      };
    });
    const { outcome, layersBuilt } = simulation;
    return {
      actions,
      stoppedBy: this.#stoppedBy,
      outcome: outcome!,
      layersBuilt,
      cost,
      parts,
      truth: simulation.truth(),
    };
  }

  get #hasPartsToMelt(): boolean {
    const { plan, excluded } = this.simulation;
    const builtMm = ((this.layer - 1) * plan.layerUm) / 1000;
    return plan.parts.some(({ id, boundsMm }) => !excluded.has(id) && boundsMm[1][2] > builtMm + 1e-6);
  }

  async #recoat(): Promise<void> {
    this.simulation.recoat();
    await this.#onStep(this.simulation);
  }
}

export function spreadsAgain({ action }: DrillOrder): boolean {
  return action === "recoat" || action === "raise-dose" || action === "replace-blade";
}

/** A pause does not change the build, so it does not count as an order. */
export function firstOrderOf(actions: TraineeAction[]): TraineeAction | undefined {
  return actions.find(({ action }) => action !== "pause");
}
