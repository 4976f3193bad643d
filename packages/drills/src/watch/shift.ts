import { doseSchema, InputError, type Scenario } from "@bedtwin/scene";
import { buildUpTo, type FaultSpec, type Simulation, type TruthEvent } from "@bedtwin/synth-data";
import { costOf } from "@bedtwin/validation";
import type { Course, TraineeAction, DrillOrder } from "../api.ts";
import type { DrillPlate } from "../drill-plate.ts";

/** What one press adds to the dose. */
const DOSE_STEP = 0.7;

/** Called after each step of the machine within the watched layers. */
export type ShiftObserver = (simulation: Simulation) => Promise<void> | void;

/** How a build ended, and what happened in it. */
export interface ShiftOutcome extends Omit<Course, "saving" | "film" | "troubledLayers"> {
  truth: TruthEvent[];
}

/**
 * The watched layers of a build. The machine always waits with fresh powder down, where every order makes sense,
 * so an order is known by its layer alone.
 */
export class Shift {
  readonly simulation: Simulation;
  readonly deeds: TraineeAction[] = [];
  readonly #lastLayer: number;
  readonly #look: ShiftObserver;
  #isHandedOver = false;

  static async begin(stage: DrillPlate, scenario: Scenario<FaultSpec>, look: ShiftObserver): Promise<Shift> {
    const [first, last] = stage.layers;
    const simulation = stage.buildBelow(scenario, first);
    const shift = new Shift(simulation, last, look);
    if (!shift.isOver) {
      await look(simulation);
      await shift.#recoat();
    }
    if (!shift.isOver) return shift;
    const problem = `The recoater jams in layer ${shift.layer}, and the drill starts in layer ${first}`;
    throw new InputError("drill-too-late", `${problem}. Support the parts, or choose lower layers.`);
  }

  private constructor(simulation: Simulation, lastLayer: number, look: ShiftObserver) {
    this.simulation = simulation;
    this.#lastLayer = lastLayer;
    this.#look = look;
  }

  /** The layer that waits for the laser. */
  get layer(): number {
    return this.simulation.surface.layer;
  }

  get isOver(): boolean {
    return this.#isHandedOver || this.simulation.outcome !== undefined;
  }

  async next(): Promise<void> {
    this.#isHandedOver = this.layer === this.#lastLayer;
    if (this.#isHandedOver) return;
    this.simulation.expose();
    await this.#look(this.simulation);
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
    this.deeds.push({ ...order, layer });
    if (spreadsAgain(order)) await this.#recoat();
  }

  /** Gives each order in its layer, to the end of the shift. */
  async repeat(deeds: readonly TraineeAction[]): Promise<void> {
    while (!this.isOver) {
      for (const deed of deeds.filter(({ layer }) => layer === this.layer)) await this.obey(deed);
      if (!this.isOver) await this.next();
    }
  }

  /** Lets the rest be built with nobody watching. */
  finish(): ShiftOutcome {
    const { simulation, deeds } = this;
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
    return { deeds, outcome: outcome!, layersBuilt, cost, parts, truth: simulation.truth() };
  }

  async #recoat(): Promise<void> {
    this.simulation.recoat();
    await this.#look(this.simulation);
  }
}

export function spreadsAgain({ action }: DrillOrder): boolean {
  return action === "recoat" || action === "raise-dose" || action === "replace-blade";
}

/** A pause changes nothing in the build, and so does not count. */
export function firstOrderOf({ deeds }: Pick<Course, "deeds">): TraineeAction | undefined {
  return deeds.find(({ action }) => action !== "pause");
}
