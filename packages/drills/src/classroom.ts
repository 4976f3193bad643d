import { randomInt, randomUUID } from "node:crypto";
import { createRequire } from "node:module";
import { type Child, startChild } from "@bedtwin/runtime";
import { BedtwinError } from "@bedtwin/scene";
import type { AttemptStart, AttemptUpdate, DrillReply, Guide, TraineeInput } from "./api.ts";
import type { DrillApi } from "./drill-child.ts";
import type { Drill } from "./drill-file.ts";
import type { DrillResults } from "./results.ts";
import { RunningAttempt } from "./running-attempt.ts";
import { checkedName } from "./trainee-name.ts";

export interface ClassroomLimits {
  /** How many attempts may run at once, each in a process of its own. */
  seats: number;
  /** An attempt whose page says nothing for this long has been left. */
  silenceMs: number;
  /** So has one whose page has closed and not come back within this time, as it does in a reload. */
  reloadMs: number;
  /** So has one that lasts this long. */
  longestMs: number;
}

/** The attempts that are under way on one server. */
export class Classroom {
  readonly #results: DrillResults;
  readonly #limits: ClassroomLimits;
  /** A finished one stays until its time is up, in case its last reply was lost. */
  readonly #attempts = new Map<string, RunningAttempt>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #children = new Set<Child<DrillApi>>();
  #guide?: Promise<Guide>;

  constructor(results: DrillResults, limits: Partial<ClassroomLimits> = {}) {
    this.#results = results;
    this.#limits = { seats: 12, silenceMs: 120_000, reloadMs: 15_000, longestMs: 3_600_000, ...limits };
  }

  /** Draws a new seed, which stays on the server until the attempt has ended. With an `id`, it is safe to repeat. */
  async start(
    drill: Drill,
    name: string,
    help: boolean,
    id: string = randomUUID(),
  ): Promise<AttemptStart & { id: string }> {
    const attempt = this.#attempts.get(id) ?? this.#admit(drill, checkedName(name), help, id);
    try {
      const start = await attempt.started;
      if (!this.#timers.has(id)) this.#leaveAfter(id, this.#limits.silenceMs);
      return { id, ...start };
    } catch (error) {
      await this.#release(id);
      throw error;
    }
  }

  /**
   * `turn` is how many turns the trainee had seen. If that turn has had its input already, nothing is done, and the
   * reply is the one that was given then.
   */
  async move(id: string, input: TraineeInput, turn?: number): Promise<DrillReply> {
    this.keepAlive(id);
    return this.#attempt(id).take(input, turn);
  }

  /** Where an attempt stands, for a page that has seen so many of its turns. */
  async update(id: string, knownTurns: number): Promise<AttemptUpdate> {
    const ending = this.#attempts.has(id) ? undefined : this.#results.find(id);
    if (ending) return { turns: [], ending };
    this.keepAlive(id);
    return this.#attempt(id).update(knownTurns);
  }

  /** The attempt's page is still there. */
  keepAlive(id: string): void {
    const attempt = this.#attempt(id);
    const { silenceMs, longestMs } = this.#limits;
    attempt.markSeen();
    this.#leaveAfter(id, Math.min(silenceMs, longestMs - attempt.elapsedMs));
  }

  /** The attempt's page is being closed or reloaded. */
  expectReload(id: string): void {
    if (this.#attempts.has(id)) this.#leaveAfter(id, this.#limits.reloadMs);
  }

  /** Ends an attempt without a mark. The trainer sees that it was left. */
  async leave(id: string): Promise<void> {
    this.#attempts.get(id)?.markSeen();
    await this.#abandon(id);
  }

  /** Drawn once, when it is first asked for. */
  guide(): Promise<Guide> {
    if (this.#guide) return this.#guide;
    const child = this.#startChild();
    this.#guide = child.call.drawGuide().finally(child.stop);
    this.#guide.catch(() => (this.#guide = undefined));
    return this.#guide;
  }

  /** Attempts that the server cuts short leave no result. */
  async close(): Promise<void> {
    await Promise.all([...this.#attempts.keys()].map((id) => this.#release(id)));
    await Promise.all([...this.#children].map((child) => child.stop()));
  }

  #admit(drill: Drill, trainee: string, help: boolean, id: string): RunningAttempt {
    const { seats } = this.#limits;
    if (this.#results.has(id)) throw noSuchAttempt();
    if ([...this.#attempts.values()].filter(({ isFinished }) => !isFinished).length >= seats)
      throw new BedtwinError(
        "class-full",
        `All ${seats} seats are taken. Try again when an attempt has ended.`,
      );
    const child = this.#startChild();
    const details = { id, trainee, drill: drill.name, help, seed: randomInt(2 ** 31) };
    const attempt = new RunningAttempt(child, drill, details, this.#results);
    this.#attempts.set(id, attempt);
    void child.ended.then(async () => {
      if (!attempt.isFinished && this.#attempts.get(id) === attempt) await this.#release(id);
    });
    return attempt;
  }

  #startChild(): Child<DrillApi> {
    const child = startChild<DrillApi>("drill", createRequire(import.meta.url).resolve("#drill-child"));
    this.#children.add(child);
    void child.ended.then(() => this.#children.delete(child));
    return child;
  }

  #attempt(id: string): RunningAttempt {
    const attempt = this.#attempts.get(id);
    if (!attempt) throw noSuchAttempt();
    return attempt;
  }

  #leaveAfter(id: string, delayMs: number): void {
    clearTimeout(this.#timers.get(id));
    // A store failure here has no caller to report to. It will show again when the next result is stored.
    this.#timers.set(
      id,
      setTimeout(() => void this.#abandon(id).catch(() => {}), delayMs),
    );
  }

  async #abandon(id: string): Promise<void> {
    const attempt = this.#attempts.get(id);
    // Closing the page while the attempt is being scored does not avoid the score.
    if (attempt?.isBeingMarked) return this.#leaveAfter(id, this.#limits.silenceMs);
    const released = this.#release(id);
    attempt?.recordAsLeft();
    await released;
  }

  async #release(id: string): Promise<void> {
    const attempt = this.#attempts.get(id);
    clearTimeout(this.#timers.get(id));
    this.#timers.delete(id);
    this.#attempts.delete(id);
    await attempt?.stop();
  }
}

function noSuchAttempt(): BedtwinError {
  return new BedtwinError(
    "no-such-attempt",
    "This attempt has ended, or was idle for too long. Start another.",
  );
}
