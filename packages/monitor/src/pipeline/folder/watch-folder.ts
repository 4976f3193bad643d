import { realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { few, InputError, unreadableFolder } from "@bedtwin/scene";
import { folderSource } from "../../sources/folder/listing.ts";
import type { WatchReport } from "../recorder.ts";
import { type FolderWatchOptions, Intake } from "./intake.ts";
import { Ledger } from "./ledger.ts";
import { type NamedJob, Naming } from "../../sources/folder/naming.ts";

export type { FolderWatchOptions };

/** The folder is polled, since network shares do not announce changes. */
const POLL_MS = 200;
const NAMED_STRAYS = 3;

/** Judges and stores the frames in a folder, and those that a machine adds to it. It writes nothing there. */
export function watchFolder(options: FolderWatchOptions): Promise<WatchReport[]> {
  return new FolderWatch(options).run();
}

class FolderWatch {
  readonly #options: FolderWatchOptions;
  readonly #ledger: Ledger;
  readonly #naming: Naming;
  readonly #intake: Intake;
  readonly #said = new Set<string>();

  constructor(options: FolderWatchOptions) {
    this.#options = options;
    const folder = folderSource(options.folder);
    const store = realpathSync(options.store.folder);
    if (folder === store || `${folder}${sep}`.startsWith(join(store, "frames", sep))) {
      throw new InputError(
        "bad-folder",
        `${options.folder} is where the store keeps its own frames. Choose another --store.`,
      );
    }
    this.#ledger = new Ledger(folder, options.store, options.references && folderSource(options.references));
    this.#naming = new Naming(folder, options);
    this.#intake = new Intake(folder, this.#ledger, options, (note) => this.#sayOnce(note));
  }

  async run(): Promise<WatchReport[]> {
    const { signal, once, folder, pattern } = this.#options;
    try {
      for (let isFirst = true; !signal?.aborted; isFirst = false) {
        const startMs = performance.now();
        const jobs = this.#survey(isFirst);
        const surveyMs = performance.now() - startMs;
        if (jobs?.length === 0 && isFirst) {
          const lack = `${folder} holds no ${pattern ? `frames named ${pattern}` : "numbered PNG, JPEG or TIFF frames"}`;
          if (once) throw new InputError("no-images", `${lack}. Name the folder that they are in.`);
          this.#sayOnce(`${lack} yet.`);
        }
        let isWaiting = false;
        for (const [at, job] of (jobs ?? []).entries()) {
          const isOvertaken = jobs!.slice(at + 1).some(({ frames }) => this.#intake.anyPending(frames));
          if (!(await this.#intake.catchUp(job, isOvertaken))) isWaiting = true;
        }
        if (once && !isWaiting) break;
        if (jobs?.length && !isWaiting && !signal?.aborted)
          this.#sayOnce("Up to date. Waiting for new frames.");
        // A folder of many files is looked at less often.
        await sleep(Math.max(POLL_MS, 10 * surveyMs), undefined, { signal }).catch(() => {});
      }
    } catch (error) {
      // A store that is full cannot take the end either, and the first failure says more.
      await this.#intake.close().catch(() => {});
      throw error;
    }
    await this.#intake.close();
    return [...this.#intake.reports.values()];
  }

  /** Undefined while the folder cannot be read, as when a share has dropped. */
  #survey(isFirst: boolean): NamedJob[] | undefined {
    const { folder, once, pattern } = this.#options;
    const away = `${folder} cannot be read. Trying again until it can.`;
    try {
      this.#ledger.scan();
    } catch (error) {
      if (isFirst || once) throw unreadableFolder(folder, error as NodeJS.ErrnoException);
      return void this.#sayOnce(away);
    }
    this.#said.delete(away);
    const jobs = this.#naming.jobs(this.#ledger.present.keys(), this.#ledger.judged);
    const frames = new Set(jobs.flatMap((job) => job.frames.map(({ name }) => name)));
    const strays = [...this.#ledger.present.keys()].filter(
      (name) => !frames.has(name) && !this.#said.has(name),
    );
    if (strays.length > 0) {
      for (const name of strays) this.#said.add(name);
      const why = pattern ? "the pattern" : "the frames; set pattern in the config if that is wrong";
      this.#options.onNote?.(`Left out ${few(strays, NAMED_STRAYS)}: not named like ${why}.`);
    }
    return jobs;
  }

  #sayOnce(note: string): void {
    if (!this.#said.has(note)) this.#options.onNote?.(note);
    this.#said.add(note);
  }
}
