import { FieldError } from "@bedtwin/scene";
import { Random } from "@bedtwin/synth-data";
import type { TraineeInput, AttemptStart, QuizDebrief, Sign, LabelledFrame, AttemptTurn } from "./api.ts";
import { type Attempt, scoreOfDeductions, NOT_OVER, OVER, outOfTurn } from "./attempt.ts";
import { type Drill, signOf } from "./drill-file.ts";
import type { DrillPlate } from "./drill-plate.ts";
import { findExampleCase, type ExampleCase } from "./example-case.ts";
import { OperatorScreen } from "./operator-screen.ts";

/** Single frames to name. Each is from a build of its own, and no answer is marked before the last is given. */
export class Quiz implements Attempt {
  readonly #drill: Drill;
  readonly #plate: DrillPlate;
  readonly #screen: OperatorScreen;
  readonly #random: Random;
  readonly #help: boolean;
  /** The case of each question, by its index. */
  readonly #asked: number[];
  readonly #labelledFrames: LabelledFrame[] = [];
  readonly #given: Sign[] = [];

  constructor(drill: Drill, plate: DrillPlate, seed: number, help: boolean) {
    const { cases, questions = 1 } = drill;
    this.#drill = drill;
    this.#plate = plate;
    this.#screen = new OperatorScreen(plate.plan);
    this.#random = new Random(seed, "quiz");
    this.#help = help;
    // The pool is larger than the quiz, so most kinds come up and the last answer cannot be found by elimination.
    const poolSize = cases.length * (Math.floor(questions / cases.length) + 1);
    this.#asked = Array.from({ length: poolSize }, (_, at) => [at % cases.length, this.#random.next()])
      .sort((a, b) => a[1] - b[1])
      .slice(0, questions)
      .map(([index]) => index);
  }

  async open(): Promise<AttemptStart> {
    return {
      ...this.#plate.bed,
      steps: [1, this.#asked.length],
      layerCount: this.#plate.plan.layerCount,
      secondsPerLayer: this.#drill.secondsPerLayer,
      parts: [],
      choices: this.#choices,
      turn: await this.#ask(0),
    };
  }

  async move(move: TraineeInput): Promise<AttemptTurn> {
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
      return {
        still: this.#labelledFrames[at],
        answer: signOf(this.#drill.cases[index]),
        given: this.#given[at],
      };
    });
    const deductions = questions.flatMap(({ answer, given }, at) =>
      answer === given
        ? []
        : { points: 100 / questions.length, why: `Frame ${at + 1}: ${answer}, not ${given}.` },
    );
    return { kind: "quiz", ...this.#plate.bed, ...scoreOfDeductions(deductions), questions };
  }

  get #choices(): Sign[] {
    return [...new Set(this.#drill.cases.map(signOf))];
  }

  get #isOver(): boolean {
    return this.#given.length === this.#asked.length;
  }

  /** The question that follows so many answers. */
  async #ask(done: number): Promise<AttemptTurn> {
    const turn = {
      step: done + 1,
      dose: this.#drill.scenario.dose,
      excluded: [],
      isOver: done === this.#asked.length,
    };
    if (turn.isOver) return { ...turn, step: done, frames: [] };
    const screen = this.#screen;
    const seed = this.#random.integer(0, 2 ** 31);
    const { simulation, beds } = exampleOf(this.#drill, this.#asked[done], this.#plate, screen, seed);
    this.#labelledFrames.push(await screen.labelledFrame(simulation, beds));
    const monitor = this.#help ? await screen.monitor() : undefined;
    return { ...turn, frames: [await screen.frame(simulation, beds, monitor)] };
  }
}

export function exampleOf(
  { cases }: Drill,
  index: number,
  plate: DrillPlate,
  screen: OperatorScreen,
  seed: number,
): ExampleCase {
  const example = findExampleCase(plate, screen, cases[index], seed, seed % 2 ? "exposure" : "recoat");
  if (example) return example;
  const problem =
    "no frame shows this plainly and by itself; make the fault stronger, or take out the others";
  throw new FieldError(["cases", index], problem);
}
