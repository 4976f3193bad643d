import type { Clock } from "./clock.ts";

/** Notices clients that have said nothing for too long. */
export class Watchdog {
  readonly #clock: Clock;
  readonly #limitMs: number;
  readonly #onSilence: (client: string) => void;
  /** A client without an entry has timed out. */
  readonly #cancels = new Map<string, () => void>();

  constructor(clock: Clock, limitMs: number, onSilence: (client: string) => void) {
    this.#clock = clock;
    this.#limitMs = limitMs;
    this.#onSilence = onSilence;
  }

  isOverdue(client: string): boolean {
    return !this.#cancels.has(client);
  }

  /** Restarts a client's timeout. */
  heard(client: string): void {
    this.forget(client);
    const expire = (): void => {
      this.forget(client);
      this.#onSilence(client);
    };
    this.#cancels.set(client, this.#clock.after(this.#limitMs, expire));
  }

  forget(client: string): void {
    this.#cancels.get(client)?.();
    this.#cancels.delete(client);
  }

  stop(): void {
    for (const client of this.#cancels.keys()) this.forget(client);
  }
}
