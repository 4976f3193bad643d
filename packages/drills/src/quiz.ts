import { FieldError } from "@bedtwin/scene";
import { Random } from "@bedtwin/synth-data";
import type { Move, Opening, QuizDebrief, Sign, StillFrame, Turn } from "./api.ts";
import { type Attempt, marked, NOT_OVER, OVER, outOfTurn } from "./attempt.ts";
import { type Drill, signOf } from "./drill-file.ts";
import type { DrillPlate } from "./drill-plate.ts";
import { findExampleCase, type ExampleCase } from "./example-case.ts";
import { Screen } from "./screen.ts";

/** Single frames to name. Each is from a build of its own, and no answer is marked before the last is given. */
export class Quiz implements Attempt {
  readonly #drill: Drill;
  readonly #stage: DrillPlate;
  readonly #screen: Screen;
  readonly #random: Random;
  readonly #help: boolean;
  /** The case of each question, by its index. */
  readonly #asked: number[];
  readonly #stills: StillFrame[] = [];
  readonly #given: Sign[] = [];

  constructor(drill: Drill, stage: DrillPlate, seed: number, help: boolean) {
    const { cases, questions = 1 } = drill;
    this.#drill = drill;
    this.#stage = stage;
    this.#screen = new Screen(stage.plan);
    this.#random = new Random(seed, "quiz");
    this.#help = help;
    // More cards than questions: every kind is likely to come, and the last cannot be told by what is left.
    const cards = cases.length * (Math.floor(questions / cases.length) + 1);
    this.#asked = Array.from({ length: cards }, (_, card) => [card % cases.length, this.#random.next()])
      .sort((a, b) => a[1] - b[1])
      .slice(0, questions)
      .map(([index]) => index);
  }

  async open(): Promise<Opening> {
    return {
      ...this.#stage.bed,
      steps: [1, this.#asked.length],
      layerCount: this.#stage.plan.layerCount,
      secondsPerLayer: this.#drill.secondsPerLayer,
      parts: [],
      choices: this.#choices,
      turn: await this.#ask(0),
    };
  }

  async move(move: Move): Promise<Turn> {
    if (this.#isOver) throw outOfTurn(OVER);
    if (move.action !== "answer" || !this.#choices.includes(move.sign))
      throw outOfTurn(`Answer with one of ${this.#choices.join(", ")}.`);
    const turn = await this.#ask(this.#given.length + 1);
    this.#given.push(move.sign);
    return turn;
  }

  async debrief(): Promise<QuizDebrief> {
    if (!this.#isOver) throw outOfTurn(NOT_OVER);
    const questions = this.#asked.map((index, at) => {
      return { still: this.#stills[at], answer: signOf(this.#drill.cases[index]), given: this.#given[at] };
    });
    const deductions = questions.flatMap(({ answer, given }, at) =>
      answer === given
        ? []
        : { points: 100 / questions.length, why: `Frame ${at + 1}: ${answer}, not ${given}.` },
    );
    return { kind: "quiz", ...this.#stage.bed, ...marked(deductions), questions };
  }

  get #choices(): Sign[] {
    return [...new Set(this.#drill.cases.map(signOf))];
  }

  get #isOver(): boolean {
    return this.#given.length === this.#asked.length;
  }

  /** The question that follows so many answers. */
  async #ask(done: number): Promise<Turn> {
    const turn = {
      step: done + 1,
      dose: this.#drill.scenario.dose,
      excluded: [],
      isOver: done === this.#asked.length,
    };
    if (turn.isOver) return { ...turn, step: done, sights: [] };
    const screen = this.#screen;
    const seed = this.#random.integer(0, 2 ** 31);
    const { simulation, beds } = specimenOf(this.#drill, this.#asked[done], this.#stage, screen, seed);
    this.#stills.push(await screen.still(simulation, beds));
    const helper = this.#help ? await screen.helper() : undefined;
    return { ...turn, sights: [await screen.sight(simulation, beds, helper)] };
  }
}

export function specimenOf(
  { cases }: Drill,
  index: number,
  stage: DrillPlate,
  screen: Screen,
  seed: number,
): ExampleCase {
  const specimen = findExampleCase(stage, screen, cases[index], seed, seed % 2 ? "exposure" : "recoat");
  if (specimen) return specimen;
  const problem =
    "no frame shows this plainly and by itself; make the fault stronger, or take out the others";
  throw new FieldError(["cases", index], problem);
}
