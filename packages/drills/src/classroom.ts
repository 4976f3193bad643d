import { randomInt, randomUUID } from "node:crypto";
import { createRequire } from "node:module";
import { type Child, startChild } from "@bedtwin/runtime";
import { BedtwinError, InputError } from "@bedtwin/scene";
import type { Guide, Move, Opening, DrillReply } from "./api.ts";
import type { DrillApi } from "./drill-child.ts";
import type { Drill } from "./drill-file.ts";
import { type DrillResults, type AttemptRecord, tidyName } from "./results.ts";

const MAX_NAME_LENGTH = 60;

export interface ClassroomLimits {
  /** How many attempts may run at once, each in a process of its own. */
  seats: number;
  /** An attempt whose page says nothing for this long has been left. */
  silenceMs: number;
  /** So has one that lasts this long. */
  longestMs: number;
}

interface Seat {
  child: Child<DrillApi>;
  sitting: Omit<AttemptRecord, "endedAt" | "seconds">;
  startedMs: number;
  timer?: NodeJS.Timeout;
  isEnding?: boolean;
}

/** The attempts that are under way on one server. */
export class Classroom {
  readonly #results: DrillResults;
  readonly #limits: ClassroomLimits;
  readonly #seats = new Map<string, Seat>();
  readonly #children = new Set<Child<DrillApi>>();
  #guide?: Promise<Guide>;

  constructor(results: DrillResults, limits: Partial<ClassroomLimits> = {}) {
    this.#results = results;
    this.#limits = { seats: 12, silenceMs: 120_000, longestMs: 3_600_000, ...limits };
  }

  /** Draws a new seed, which stays on this side until the attempt has ended. */
  async start(drill: Drill, name: string, help: boolean): Promise<Opening & { id: string }> {
    const trainee = tidyName(name);
    if (trainee === "" || trainee.length > MAX_NAME_LENGTH)
      throw new InputError("bad-name", `Give a name of 1 to ${MAX_NAME_LENGTH} characters.`);
    const { seats } = this.#limits;
    if (this.#seats.size >= seats)
      throw new BedtwinError(
        "class-full",
        `All ${seats} seats are taken. Try again when an attempt has ended.`,
      );
    const [id, seed] = [randomUUID(), randomInt(2 ** 31)];
    const sitting = { id, trainee, drill: drill.name, help, seed };
    const seat: Seat = { child: this.#startChild(), sitting, startedMs: Date.now() };
    this.#seats.set(id, seat);
    void seat.child.ended.then(() => this.#vacate(id));
    try {
      const opening = await seat.child.call.open(drill, seed, help);
      seat.startedMs = Date.now();
      this.hear(id);
      return { id, ...opening };
    } catch (error) {
      await this.#vacate(id);
      throw error;
    }
  }

  async move(id: string, move: Move): Promise<DrillReply> {
    this.hear(id);
    const seat = this.#seat(id);
    const turn = await seat.child.call.move(move);
    if (!turn.isOver) return turn;
    // From here on, closing the page no longer escapes the mark.
    seat.isEnding = true;
    const sitting = sittingOf(seat);
    try {
      const debrief = await seat.child.call.debrief();
      return { ...turn, ending: { result: this.#results.add(sitting, debrief), debrief } };
    } finally {
      await this.#vacate(id);
    }
  }

  /** The attempt's page is still there. */
  hear(id: string): void {
    const seat = this.#seat(id);
    const { silenceMs, longestMs } = this.#limits;
    clearTimeout(seat.timer);
    // Nobody is there to be told that the store failed, and the next result will say so.
    const leave = (): void => void this.leave(id).catch(() => {});
    seat.timer = setTimeout(leave, Math.min(silenceMs, seat.startedMs + longestMs - Date.now()));
  }

  /** Ends an attempt without a mark. The trainer sees that it was left. */
  async leave(id: string): Promise<void> {
    const seat = this.#seats.get(id);
    if (!seat || seat.isEnding) return;
    const vacated = this.#vacate(id);
    this.#results.add(sittingOf(seat));
    await vacated;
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
    await Promise.all([...this.#children].map((child) => child.stop()));
  }

  #startChild(): Child<DrillApi> {
    const child = startChild<DrillApi>("drill", createRequire(import.meta.url).resolve("#drill-child"));
    this.#children.add(child);
    void child.ended.then(() => this.#children.delete(child));
    return child;
  }

  #seat(id: string): Seat {
    const seat = this.#seats.get(id);
    if (seat) return seat;
    throw new BedtwinError(
      "no-such-attempt",
      "This attempt has ended, or was idle for too long. Start another.",
    );
  }

  async #vacate(id: string): Promise<void> {
    const seat = this.#seats.get(id);
    this.#seats.delete(id);
    clearTimeout(seat?.timer);
    await seat?.child.stop();
  }
}

function sittingOf({ sitting, startedMs }: Seat): AttemptRecord {
  return {
    ...sitting,
    endedAt: new Date().toISOString(),
    seconds: Math.round((Date.now() - startedMs) / 1000),
  };
}
