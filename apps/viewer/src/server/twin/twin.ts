import { createRequire } from "node:module";
import { type Child, type Remote, startChild } from "@bedtwin/runtime";
import { BedtwinError } from "@bedtwin/scene";
import type { RunReport } from "@bedtwin/validation";
import type { TwinApi, TwinListener, TwinOptions } from "./twin-child.ts";

/** The build on the viewer's own printer. */
export interface TwinBuild {
  /** Undefined until the monitor has begun it in the store. */
  id?: number;
  layersPerSecond: number;
  call: Remote<TwinApi>;
  ended: Promise<RunReport>;
}

/** The simulated printer that a viewer has to itself, with a monitor on it. It builds one job at a time. */
export class Twin {
  /** Why builds that had begun came to no end, by their ids. */
  readonly failures = new Map<number, string>();
  readonly #store: string;
  /** Two only while one build takes over from another. */
  readonly #builds = new Set<TwinBuild>();
  readonly #helpers = new Map<string, Child<TwinApi>>();
  #isClosed = false;

  constructor(store: string) {
    this.#store = store;
  }

  /** The newest build that has begun and not ended. */
  get running(): TwinBuild | undefined {
    return [...this.#builds].findLast(({ id }) => id !== undefined);
  }

  find(id: number): TwinBuild | undefined {
    return [...this.#builds].find((build) => build.id === id);
  }

  /** Reads and plans scenarios. A file that kills it costs only that call. */
  get planner(): Remote<TwinApi> {
    return this.#helper("planner");
  }

  /** Solves parts, which takes seconds that planning must not wait for. */
  get predictor(): Remote<TwinApi> {
    return this.#helper("predictor");
  }

  /**
   * Builds a scenario with an operator at hand, so that a pause waits. Settles when the build has ended. It may begin
   * beside the build that it is `replacing`, which the caller then aborts.
   */
  async build(
    scenario: string | object,
    { onStart, onHold, onStderr, ...options }: TwinOptions & Partial<TwinListener>,
    replacing?: TwinBuild,
  ): Promise<RunReport> {
    if ([...this.#builds].some((other) => other !== replacing))
      throw new BedtwinError("printer-busy", "The printer is busy with another build.");
    const listener: TwinListener = {
      onStart(run) {
        build.id = run.buildId;
        onStart?.(run);
      },
      onHold: (hold) => onHold?.(hold),
      onStderr: (text) => onStderr?.(text),
    };
    const { call, stop } = this.#launch("monitor", listener);
    const ended = call.run(this.#store, scenario, options).finally(async () => {
      this.#builds.delete(build);
      await stop();
    });
    ended.catch(({ message }) => build.id !== undefined && this.failures.set(build.id, message));
    const build: TwinBuild = { layersPerSecond: options.layersPerSecond ?? Infinity, call, ended };
    this.#builds.add(build);
    return ended;
  }

  /** Switches the printer off. What has been built stays in the store. */
  async close(): Promise<void> {
    this.#isClosed = true;
    const endings = [...this.#builds].flatMap(({ call, ended }) => [call.interrupt(), ended]);
    await Promise.allSettled([...endings, ...[...this.#helpers.values()].map(({ stop }) => stop())]);
  }

  /** A process that starts when it is first needed, and again after it has died. */
  #helper(name: string): Remote<TwinApi> {
    if (!this.#helpers.has(name)) {
      const child = this.#launch(name);
      this.#helpers.set(name, child);
      void child.ended.then(() => this.#helpers.delete(name));
    }
    return this.#helpers.get(name)!.call;
  }

  #launch(name: string, listener?: TwinListener): Child<TwinApi> {
    // A request that was under way at the close must not start a process that nothing would stop.
    if (this.#isClosed) throw new BedtwinError("viewer-closed", "The viewer has stopped.");
    return startChild(name, createRequire(import.meta.url).resolve("#twin-child"), listener);
  }
}
