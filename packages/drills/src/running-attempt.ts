import type { Child } from "@bedtwin/runtime";
import pLimit from "p-limit";
import type {
  AttemptStart,
  AttemptTurn,
  AttemptUpdate,
  DrillReply,
  FinishedAttempt,
  TraineeInput,
} from "./api.ts";
import { outOfTurn, OVER } from "./attempt.ts";
import type { DrillApi } from "./drill-child.ts";
import type { Drill } from "./drill-file.ts";
import type { AttemptRecord, DrillResults } from "./results.ts";

type AttemptDetails = Omit<AttemptRecord, "endedAt" | "seconds">;

/** The server's side of one attempt. It keeps every turn, so that any reply can be given again. */
export class RunningAttempt {
  readonly started: Promise<AttemptStart>;
  readonly stop: () => Promise<void>;
  readonly #child: Child<DrillApi>;
  readonly #details: AttemptDetails;
  readonly #results: DrillResults;
  readonly #turns: AttemptTurn[] = [];
  readonly #oneAtATime = pLimit(1);
  #startedMs = Date.now();
  /** Whether the trainee has had its first frame. One who leaves before that has made no attempt. */
  #isSeen = false;
  #ending?: FinishedAttempt;

  constructor(child: Child<DrillApi>, drill: Drill, details: AttemptDetails, results: DrillResults) {
    this.#child = child;
    this.#details = details;
    this.#results = results;
    this.stop = child.stop;
    this.started = this.#oneAtATime(async () => {
      const start = await child.call.open(drill, details.seed, details.help);
      this.#turns.push(start.turn);
      this.#startedMs = Date.now();
      return start;
    });
  }

  get elapsedMs(): number {
    return Date.now() - this.#startedMs;
  }

  get isFinished(): boolean {
    return this.#ending !== undefined;
  }

  get isBeingMarked(): boolean {
    return !this.isFinished && this.#turns.at(-1)?.isOver === true;
  }

  markSeen(): void {
    this.#isSeen = this.#turns.length > 0;
  }

  /** `answered` is how many turns the trainee had seen; by default all. */
  take(input: TraineeInput, answered?: number): Promise<DrillReply> {
    return this.#oneAtATime(async () => {
      const index = answered ?? this.#turns.length;
      if (index > this.#turns.length) throw outOfTurn("That input answers a frame that has not been shown.");
      if (index === this.#turns.length) await this.#advance(input);
      const turn = this.#turns[index];
      return turn.isOver ? { ...turn, ending: this.#ending } : turn;
    });
  }

  async update(knownTurns: number): Promise<AttemptUpdate> {
    const start = await this.started;
    return { ...(knownTurns === 0 && { start }), turns: this.#turns.slice(knownTurns), ending: this.#ending };
  }

  recordAsLeft(): void {
    if (this.#isSeen && !this.isFinished) this.#results.add(this.#record());
  }

  async #advance(input: TraineeInput): Promise<void> {
    if (this.#turns.at(-1)?.isOver) throw outOfTurn(OVER);
    const turn = await this.#child.call.move(input);
    this.#turns.push({ ...turn, input });
    if (!turn.isOver) return;
    const record = this.#record();
    try {
      const debrief = await this.#child.call.debrief();
      this.#ending = { result: this.#results.add(record, debrief), debrief };
    } finally {
      await this.stop();
    }
  }

  #record(): AttemptRecord {
    return {
      ...this.#details,
      endedAt: new Date().toISOString(),
      seconds: Math.round(this.elapsedMs / 1000),
    };
  }
}
