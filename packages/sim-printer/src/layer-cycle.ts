import {
  countPixels,
  type Frame,
  isSameMoment,
  type Machine,
  type Moment,
  momentOf,
  NOTHING,
  type Outcome,
  type Phase,
  PHASES,
  type Plan,
  type RecordedFrame,
  type Spans,
} from "@bedtwin/scene";
import type { Simulation } from "@bedtwin/synth-data";
import type { Clock } from "./clock.ts";

/** What a machine knows of its job. A `Plan` has all of it. */
export interface JobInfo extends Pick<Plan, "name" | "grid" | "layerUm" | "layerCount" | "notes"> {
  machine: Pick<Machine, "name" | "bedMm" | "camera" | "look"> & { recoater: { direction: string } };
  parts: { id: number; name: string }[];
  /** A recording may begin in the middle of its build. */
  firstLayer?: number;
}

type Shared = "outcome" | "layersBuilt" | "excluded" | "settings" | "reference";
type Moves = "recoat" | "expose" | "act" | "followScript" | "isRecoatScripted";

/** What goes on in the chamber, as far as a controller can tell: a `Simulation`, or a `Replay` in its place. */
export interface ChamberProcess
  extends Pick<Simulation, Shared | Moves>, Partial<Pick<Simulation, "bladeLoad" | "powder">> {
  readonly plan: JobInfo;
  readonly surface: Moment;
  /** Only a replay has these: the phases of which it has frames. */
  readonly recordedPhases?: readonly Phase[];
  photograph(): Frame[] | RecordedFrame[];
}

/** Steps the process through recoat and exposure when told to, and photographs the result. */
export class LayerCycle {
  readonly simulation: ChamberProcess;
  readonly layerCount: number;
  /** Where the computing time went. */
  readonly timeMs = { simulate: 0, render: 0 };
  /** What the present layer was to melt at the last step. */
  reference: Spans = NOTHING;
  readonly #clock: Clock;

  /** With `layers`, the job ends there. */
  constructor(simulation: ChamberProcess, clock: Clock, layers = Infinity) {
    this.simulation = simulation;
    this.layerCount = Math.min(layers, simulation.plan.layerCount);
    this.#clock = clock;
  }

  /** The last look at the bed; layer 0 before the first. */
  get moment(): Moment {
    return momentOf(this.simulation.surface);
  }

  get isReplay(): boolean {
    return this.simulation.recordedPhases !== undefined;
  }

  /** Those that are photographed. */
  get phases(): readonly Phase[] {
    return this.simulation.recordedPhases ?? PHASES;
  }

  /** Whether fresh powder is waiting for the laser. */
  get isCoated(): boolean {
    return this.moment.layer > 0 && this.moment.phase === "recoat";
  }

  get canRecoat(): boolean {
    return this.isCoated && !this.isReplay;
  }

  get areaMm2(): number {
    return countPixels(this.reference) * this.simulation.plan.grid.mmPerPx ** 2;
  }

  get outcome(): Outcome | undefined {
    const { outcome, layersBuilt } = this.simulation;
    return outcome ?? (layersBuilt >= this.layerCount ? "completed" : undefined);
  }

  /** Returns false if the build ended before the step was made. */
  step(phase: Phase): boolean {
    const before = this.moment;
    this.#timed("simulate", () => (phase === "recoat" ? this.simulation.recoat() : this.simulation.expose()));
    if (isSameMoment(before, this.moment)) return false;
    this.reference = this.simulation.reference(this.moment.layer);
    return true;
  }

  photograph(): Frame[] | RecordedFrame[] {
    return this.#timed("render", () => this.simulation.photograph());
  }

  #timed<T>(account: keyof LayerCycle["timeMs"], work: () => T): T {
    const startMs = this.#clock.nowMs();
    const result = work();
    this.timeMs[account] += this.#clock.nowMs() - startMs;
    return result;
  }
}
