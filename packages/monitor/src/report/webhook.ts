import { setTimeout as sleep } from "node:timers/promises";
import type { FrameResult, BuildJob } from "../result.ts";
import type { Store } from "../store/store.ts";

export interface WebhookOptions {
  url: string;
  /** How long to wait for an answer; 10 by default. */
  timeoutS?: number;
  /** How often to try again before an alarm is given up. By default it never is. */
  retries?: number;
}

const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 60_000;
/** How long a monitor that is stopping waits for alarms on their way. */
const FAREWELL_MS = 3000;

/** One body for each incident that a frame raised or escalated. */
export function alarmsOf(buildId: number, job: BuildJob, result: FrameResult): object[] {
  const { layer, phase, attempt, incidents, notify, confirm } = result;
  return notify.map(({ id, action, reason, suggestion }) => ({
    id: [buildId, layer, phase, attempt, id].join("-"),
    at: new Date().toISOString(),
    text: `${job.name}, layer ${layer}, ${action}: ${reason} ${suggestion}`.trim(),
    build: { id: buildId, name: job.name, machine: job.machine },
    layer,
    phase,
    action,
    confirm,
    incident: incidents.find((incident) => incident.id === id),
  }));
}

/**
 * Posts a source's alarms in order, beside the judging. They wait in the store until they are delivered, so none is
 * lost to a kill. The URL is a secret: it is never stored, and notes give only its host.
 */
export class Webhook {
  readonly #store: Store;
  readonly #source: string;
  readonly #options: Required<WebhookOptions>;
  readonly #onNote: (note: string) => void;
  readonly #stopped = new AbortController();
  #draining?: Promise<void>;

  constructor(store: Store, source: string, options: WebhookOptions, onNote: (note: string) => void) {
    const { url, timeoutS = 10, retries = Infinity } = options;
    this.#store = store;
    this.#source = source;
    this.#options = { url, timeoutS, retries };
    this.#onNote = (note) => onNote(`The webhook at ${new URL(url).host} ${note}`);
  }

  /** Says that there may be alarms to send. Returns at once. */
  wake(): void {
    this.#draining ??= sleep(0)
      .then(() => this.#drain())
      .catch((error: Error) => {
        this.#draining = undefined;
        if (!this.#stopped.signal.aborted) this.#onNote(`has to wait. ${error.message}`);
      });
  }

  async close(): Promise<void> {
    const timer = setTimeout(() => this.#stopped.abort(), FAREWELL_MS);
    await this.#draining;
    clearTimeout(timer);
    if (this.#store.outbox.next(this.#source))
      this.#onNote("will get the remaining alarms at the next start.");
  }

  async #drain(): Promise<void> {
    for (let alarm; (alarm = this.#store.outbox.next(this.#source));) {
      await this.#deliver(alarm.body);
      this.#store.outbox.drop(alarm.id);
    }
    this.#draining = undefined;
  }

  async #deliver(body: string): Promise<void> {
    const { signal } = this.#stopped;
    for (let retry = 0; ; retry++) {
      const status = await this.#post(body);
      if (typeof status === "number" && status < 300) return;
      signal.throwIfAborted();
      const failure = typeof status === "number" ? `answered ${status}` : status;
      const isFinal = typeof status === "number" && status < 500 && status !== 408 && status !== 429;
      if (isFinal || retry === this.#options.retries)
        return this.#onNote(`${failure}, so this alarm was not delivered: ${JSON.parse(body).text}`);
      if (retry === 0) this.#onNote(`${failure}. Trying again.`);
      await sleep(Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** retry), undefined, { signal });
    }
  }

  /** The answer's status, or why there was none. The error's own words may quote the URL, so they are not used. */
  async #post(body: string): Promise<number | string> {
    const { timeoutS } = this.#options;
    const url = new URL(this.#options.url);
    const headers: Record<string, string> = { "content-type": "application/json" };
    if (url.username || url.password) {
      headers.authorization = `Basic ${btoa(unescape(`${url.username}:${url.password}`))}`;
      url.username = url.password = "";
    }
    const attempt = new AbortController();
    const giveUp = (): void => attempt.abort();
    const timer = setTimeout(giveUp, timeoutS * 1000);
    this.#stopped.signal.addEventListener("abort", giveUp);
    try {
      const response = await fetch(url, {
        method: "POST",
        headers,
        body,
        redirect: "manual",
        signal: attempt.signal,
      });
      await response.body?.cancel();
      return response.status;
    } catch (error) {
      if (attempt.signal.aborted) return `did not answer in ${timeoutS} s`;
      return `cannot be reached (${((error as Error).cause as NodeJS.ErrnoException)?.code ?? "no connection"})`;
    } finally {
      clearTimeout(timer);
      this.#stopped.signal.removeEventListener("abort", giveUp);
    }
  }
}
