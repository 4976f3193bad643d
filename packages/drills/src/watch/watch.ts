import type { Analyser } from "@bedtwin/monitor";
import type { Phase, Scenario } from "@bedtwin/scene";
import { type FaultSpec, Random, type Simulation } from "@bedtwin/synth-data";
import { savingOf } from "@bedtwin/validation";
import type {
  DrillRun,
  TraineeAction,
  TraineeInput,
  AttemptStart,
  ScreenFrame,
  LabelledFrame,
  AttemptTurn,
  WatchDebrief,
} from "../api.ts";
import { type Attempt, scoreOfDeductions, NOT_OVER, OVER, outOfTurn } from "../attempt.ts";
import type { Drill, DrillCase } from "../drill-file.ts";
import type { DrillPlate } from "../drill-plate.ts";
import { phaseOf } from "../example-case.ts";
import { OperatorScreen } from "../operator-screen.ts";
import { findBestActions, firstSignOf } from "./best-actions.ts";
import { deductionsOf } from "./deductions.ts";
import { firstOrderOf, WatchedBuild, type WatchedOutcome } from "./watched-build.ts";

/** Some layers of one build, with the trainee at the machine. */
export class Watch implements Attempt {
  readonly #drill: Drill;
  readonly #plate: DrillPlate;
  readonly #screen: OperatorScreen;
  readonly #case: DrillCase;
  readonly #scenario: Scenario<FaultSpec>;
  readonly #help: boolean;
  #monitor?: Analyser;
  #build!: WatchedBuild;
  /** Frames that the trainee has yet to be sent. */
  readonly #frames: ScreenFrame[] = [];
  readonly #labelledFrames: LabelledFrame[] = [];

  constructor(drill: Drill, plate: DrillPlate, seed: number, help: boolean) {
    this.#drill = drill;
    this.#plate = plate;
    this.#screen = new OperatorScreen(plate.plan);
    this.#case = new Random(seed, "case").pick(drill.cases);
    this.#scenario = plate.scenarioFor(this.#case.faults, seed);
    this.#help = help;
  }

  async open(): Promise<AttemptStart> {
    const { bed, layers, plan } = this.#plate;
    if (this.#help) this.#monitor = await this.#screen.monitor();
    this.#build = await WatchedBuild.begin(this.#plate, this.#scenario, (simulation) =>
      this.#show(simulation),
    );
    return {
      ...bed,
      steps: layers,
      layerCount: plan.layerCount,
      secondsPerLayer: this.#drill.secondsPerLayer,
      parts: plan.parts.map(({ id, name }) => ({ id, name })),
      choices: [],
      turn: this.#turn(),
    };
  }

  async move(move: TraineeInput): Promise<AttemptTurn> {
    if (this.#build.isOver) throw outOfTurn(OVER);
    if (move.action === "answer") throw outOfTurn("This drill asks no questions.");
    await (move.action === "next" ? this.#build.next() : this.#build.obey(move));
    return this.#turn();
  }

  async debrief(): Promise<WatchDebrief> {
    const build = this.#build;
    if (!build.isOver) throw outOfTurn(NOT_OVER);
    const lastLayer = build.layer;
    const yours = build.finish();
    const { alone, best } = await findBestActions(this.#plate, this.#scenario);
    const firstSign = firstSignOf(alone);
    const phase = phaseOf(firstSign?.sign ?? "nothing");
    const run = (
      { actions, outcome, layersBuilt, cost, parts }: WatchedOutcome,
      film: LabelledFrame[],
    ): DrillRun => {
      const troubledLayers = film.filter(({ defects }) => defects.length > 0).map(({ layer }) => layer);
      return {
        deeds: actions,
        outcome,
        layersBuilt,
        cost,
        parts,
        saving: savingOf(cost, alone.cost),
        film,
        troubledLayers,
      };
    };
    const yourFrames = this.#labelledFrames.filter((still) => still.phase === phase);
    const actedLayer = firstOrderOf(yours.actions)?.layer ?? lastLayer;
    return {
      kind: "watch",
      ...this.#plate.bed,
      ...scoreOfDeductions(deductionsOf(yours, best)),
      lesson: this.#case.lesson,
      layers: this.#plate.layers,
      firstSign,
      tellingLayer: actedLayer - (phase === "exposure" ? 1 : 0),
      yours: run(yours, yourFrames),
      best: run(best, await this.#replay(best.actions, phase)),
      alone: run(alone, []),
    };
  }

  async #show(simulation: Simulation): Promise<void> {
    const beds = this.#screen.photograph(simulation);
    const [frame, still] = await Promise.all([
      this.#screen.frame(simulation, beds, this.#monitor),
      isFirstStroke(simulation) ? this.#screen.labelledFrame(simulation, beds) : undefined,
    ]);
    this.#frames.push(frame);
    if (still) this.#labelledFrames.push(still);
  }

  #turn(): AttemptTurn {
    const { layer, isOver, simulation } = this.#build;
    const { settings, excluded } = simulation;
    return {
      step: layer,
      frames: this.#frames.splice(0),
      dose: settings.dose,
      excluded: [...excluded],
      isOver,
    };
  }

  async #replay(actions: readonly TraineeAction[], phase: Phase): Promise<LabelledFrame[]> {
    const frames: LabelledFrame[] = [];
    const build = await WatchedBuild.begin(this.#plate, this.#scenario, async (simulation) => {
      if (simulation.surface.phase === phase && isFirstStroke(simulation))
        frames.push(await this.#screen.labelledFrame(simulation, this.#screen.photograph(simulation)));
    });
    await build.repeat(actions);
    return frames;
  }
}

/** A debrief shows the defect that there was to see, and not the bed after a second stroke. */
function isFirstStroke({ surface }: Simulation): boolean {
  return surface.phase === "exposure" || surface.attempt === 1;
}
