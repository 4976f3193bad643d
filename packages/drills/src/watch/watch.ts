import type { Analyser } from "@bedtwin/monitor";
import type { Phase, Scenario } from "@bedtwin/scene";
import { type FaultSpec, Random, type Simulation } from "@bedtwin/synth-data";
import { savingOf } from "@bedtwin/validation";
import type {
  Course,
  TraineeAction,
  Move,
  Opening,
  ScreenFrame,
  StillFrame,
  Turn,
  WatchDebrief,
} from "../api.ts";
import { type Attempt, marked, NOT_OVER, OVER, outOfTurn } from "../attempt.ts";
import type { Drill, DrillCase } from "../drill-file.ts";
import type { DrillPlate } from "../drill-plate.ts";
import { phaseOf } from "../example-case.ts";
import { Screen } from "../screen.ts";
import { findBestCourse, firstSignOf } from "./best-course.ts";
import { deductionsOf } from "./marking.ts";
import { firstOrderOf, Shift, type ShiftOutcome } from "./shift.ts";

/** A stretch of one build, with the trainee at the machine. */
export class Watch implements Attempt {
  readonly #drill: Drill;
  readonly #stage: DrillPlate;
  readonly #screen: Screen;
  readonly #case: DrillCase;
  readonly #scenario: Scenario<FaultSpec>;
  readonly #help: boolean;
  #helper?: Analyser;
  #shift!: Shift;
  /** Frames that the trainee has yet to be sent. */
  readonly #sights: ScreenFrame[] = [];
  readonly #film: StillFrame[] = [];

  constructor(drill: Drill, stage: DrillPlate, seed: number, help: boolean) {
    this.#drill = drill;
    this.#stage = stage;
    this.#screen = new Screen(stage.plan);
    this.#case = new Random(seed, "case").pick(drill.cases);
    this.#scenario = stage.cast(this.#case.faults, seed);
    this.#help = help;
  }

  async open(): Promise<Opening> {
    const { bed, layers, plan } = this.#stage;
    if (this.#help) this.#helper = await this.#screen.helper();
    this.#shift = await Shift.begin(this.#stage, this.#scenario, (simulation) => this.#show(simulation));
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

  async move(move: Move): Promise<Turn> {
    if (this.#shift.isOver) throw outOfTurn(OVER);
    if (move.action === "answer") throw outOfTurn("This drill asks no questions.");
    await (move.action === "next" ? this.#shift.next() : this.#shift.obey(move));
    return this.#turn();
  }

  async debrief(): Promise<WatchDebrief> {
    const shift = this.#shift;
    if (!shift.isOver) throw outOfTurn(NOT_OVER);
    const lastLayer = shift.layer;
    const yours = shift.finish();
    const { alone, best } = await findBestCourse(this.#stage, this.#scenario);
    const firstSign = firstSignOf(alone);
    const phase = phaseOf(firstSign?.sign ?? "nothing");
    const course = (
      { deeds, outcome, layersBuilt, cost, parts }: ShiftOutcome,
      film: StillFrame[],
    ): Course => {
      const troubledLayers = film.filter(({ defects }) => defects.length > 0).map(({ layer }) => layer);
      return {
        deeds,
        outcome,
        layersBuilt,
        cost,
        parts,
        saving: savingOf(cost, alone.cost),
        film,
        troubledLayers,
      };
    };
    const yourFilm = this.#film.filter((still) => still.phase === phase);
    const actedLayer = firstOrderOf(yours)?.layer ?? lastLayer;
    return {
      kind: "watch",
      ...this.#stage.bed,
      ...marked(deductionsOf(yours, best)),
      lesson: this.#case.lesson,
      layers: this.#stage.layers,
      firstSign,
      tellingLayer: actedLayer - (phase === "exposure" ? 1 : 0),
      yours: course(yours, yourFilm),
      best: course(best, await this.#replay(best.deeds, phase)),
      alone: course(alone, []),
    };
  }

  async #show(simulation: Simulation): Promise<void> {
    const beds = this.#screen.photograph(simulation);
    const [sight, still] = await Promise.all([
      this.#screen.sight(simulation, beds, this.#helper),
      isFirstLook(simulation) ? this.#screen.still(simulation, beds) : undefined,
    ]);
    this.#sights.push(sight);
    if (still) this.#film.push(still);
  }

  #turn(): Turn {
    const { layer, isOver, simulation } = this.#shift;
    const { settings, excluded } = simulation;
    return {
      step: layer,
      sights: this.#sights.splice(0),
      dose: settings.dose,
      excluded: [...excluded],
      isOver,
    };
  }

  async #replay(deeds: readonly TraineeAction[], phase: Phase): Promise<StillFrame[]> {
    const film: StillFrame[] = [];
    const shift = await Shift.begin(this.#stage, this.#scenario, async (simulation) => {
      if (simulation.surface.phase === phase && isFirstLook(simulation))
        film.push(await this.#screen.still(simulation, this.#screen.photograph(simulation)));
    });
    await shift.repeat(deeds);
    return film;
  }
}

/** A film keeps what there was to see, not what another stroke made of it. */
function isFirstLook({ surface }: Simulation): boolean {
  return surface.phase === "exposure" || surface.attempt === 1;
}
