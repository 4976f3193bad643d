import type { Clock } from "./clock.ts";

/** Keeps the machine's pace. Time counts from when each step was due, so that a late timer does not slow it. */
export class StepTimer {
  readonly #clock: Clock;
  /** When the machine last began to work on a step; undefined while it is switched off. */
  #beganMs?: number;
  #next?: { dueMs: number; cancel(): void };

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get isOn(): boolean {
    return this.#beganMs !== undefined;
  }

  /** Infinity while no step is set. */
  get dueMs(): number {
    return this.#next?.dueMs ?? Infinity;
  }

  switchOn(): void {
    this.#beganMs ??= this.#clock.nowMs();
  }

  switchOff(): void {
    this.#beganMs = undefined;
    this.cancel();
  }

  cancel(): void {
    this.#next?.cancel();
    this.#next = undefined;
  }

  /** Makes a step once it has had its time. The timer must be on, with no step set. */
  set(durationMs: number, step: () => void): void {
    const nowMs = this.#clock.nowMs();
    const dueMs = Math.max(nowMs, this.#beganMs! + durationMs);
    const cancel = this.#clock.after(dueMs - nowMs, () => {
      this.#beganMs = dueMs;
      this.#next = undefined;
      step();
    });
    this.#next = { dueMs, cancel };
  }
}
