import { realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError, unreadableFolder } from "@bedtwin/scene";
import { type FolderJob, FrameFolder } from "../../sources/folder/frame-folder.ts";
import type { NamedJob } from "../../sources/folder/classify-files.ts";
import { requireSettings } from "../../sources/recording.ts";
import { MissingSettingsError, requireBed } from "../../sources/settings.ts";
import type { WatchReport } from "../recorder.ts";
import { type FolderWatchOptions, FrameIntake } from "./frame-intake.ts";
import { FileTracker } from "./file-tracker.ts";
import { BuildMatcher } from "./build-matcher.ts";

export type { FolderWatchOptions };

/** The folder is polled, since network shares do not announce changes. */
const POLL_MS = 200;

/** Judges and stores the frames in a folder, and those that a machine adds to it. It writes nothing there. */
export async function watchFolder(options: FolderWatchOptions): Promise<WatchReport[]> {
  const folder = new FrameFolder(options.folder, options, { isFinished: Boolean(options.once) });
  const store = realpathSync(options.store.folder);
  if (folder.path === store || `${folder.path}${sep}`.startsWith(join(store, "frames", sep)))
    throw new InputError(
      "bad-folder",
      `${options.folder} is where the store keeps its own frames. Choose another --store.`,
    );
  const unlock = options.store.lock(folder.path);
  try {
    return await new FolderWatch(folder, options).run();
  } finally {
    unlock();
  }
}

class FolderWatch {
  readonly #options: FolderWatchOptions;
  readonly #folder: FrameFolder;
  readonly #tracker: FileTracker;
  readonly #runs: BuildMatcher;
  readonly #intake: FrameIntake;
  readonly #said = new Set<string>();
  /** A file of the job that has been given the plan. */
  #plannedFile?: string;

  constructor(folder: FrameFolder, options: FolderWatchOptions) {
    this.#options = options;
    this.#folder = folder;
    const tracker = (this.#tracker = new FileTracker(folder, options.store));
    const runs = (this.#runs = new BuildMatcher(options.store, folder.path, tracker));
    this.#intake = new FrameIntake(
      { path: folder.path, tracker, runs, sayOnce: (note) => this.#sayOnce(note) },
      options,
    );
  }

  async run(): Promise<WatchReport[]> {
    const { signal, once } = this.#options;
    try {
      for (let isFirst = true; !signal?.aborted; isFirst = false) {
        const startMs = performance.now();
        const named = this.#survey(isFirst) ?? [];
        const jobs = await this.#openDue(named, isFirst);
        const surveyMs = performance.now() - startMs;
        let isWaiting = false;
        for (const [at, job] of jobs.entries())
          if (!(await this.#intake.catchUp(job, at < jobs.length - 1))) isWaiting = true;
        if (once && !isWaiting) break;
        if (named.length > 0 && !isWaiting && !signal?.aborted)
          this.#sayOnce("Up to date. Waiting for new frames.");
        // A folder of many files is looked at less often.
        await sleep(Math.max(POLL_MS, 10 * surveyMs), undefined, { signal }).catch(() => {});
      }
    } catch (error) {
      // If the store is full, recording the build's end fails too. The first error is the more useful one.
      await this.#intake.close().catch(() => {});
      throw error;
    }
    await this.#intake.close();
    return [...this.#intake.reports.values()];
  }

  /** Undefined while the folder cannot be read, as when a share has dropped. */
  #survey(isFirst: boolean): NamedJob[] | undefined {
    const { folder, once } = this.#options;
    const away = `${folder} cannot be read. Trying again until it can.`;
    try {
      this.#tracker.scan();
    } catch (error) {
      if (isFirst || once) throw unreadableFolder(folder, error as NodeJS.ErrnoException);
      return void this.#sayOnce(away);
    }
    this.#said.delete(away);
    const { jobs, strays } = this.#folder.name([...this.#tracker.present.keys()], this.#tracker.judged);
    if (jobs.length === 0 && isFirst) {
      if (once) throw this.#folder.noFrames(strays);
      requireBed(this.#options);
      this.#sayOnce(`${folder} holds no frames yet.`);
    }
    const unsaid = strays.filter((name) => !this.#said.has(name));
    for (const name of unsaid) this.#said.add(name);
    for (const note of this.#folder.strayNotes(unsaid)) this.#options.onNote?.(note);
    return jobs;
  }

  /** The jobs that have new frames. At the start the latest is among them, to be held against today's settings. */
  async #openDue(named: NamedJob[], isFirst: boolean): Promise<FolderJob[]> {
    const latest = isFirst ? [...this.#tracker.judged.keys()].at(-1) : undefined;
    const due = named.filter(
      ({ frames, byName }) => byName.has(latest!) || this.#tracker.pending(frames).length > 0,
    );
    const planned = this.#jobOfPlan(named);
    const jobs = await Promise.all(due.map((job) => this.#folder.open(job, job === planned)));
    if (this.#options.plan && !this.#plannedFile)
      for (const { missing } of jobs) missing.push(this.#folder.planQuestion(named));
    // Once the watch is under way, pictures of something else in a new subfolder must not end it.
    const isUnderWay = !isFirst && this.#tracker.judged.size > 0;
    requireSettings(isUnderWay ? jobs.filter((job) => this.#runs.latest(job)) : jobs);
    return jobs.filter(({ name, missing, settings }) => {
      if (missing.length > 0)
        this.#sayOnce(`${name} is not being judged. ${new MissingSettingsError(missing).message}`);
      else if (this.#options.plan && !settings.plan)
        this.#sayOnce(`The plan is another job's, so ${name} is judged without it.`);
      return missing.length === 0;
    });
  }

  #jobOfPlan(named: NamedJob[]): NamedJob | undefined {
    const job = this.#plannedFile
      ? named.find(({ byName }) => byName.has(this.#plannedFile!))
      : this.#folder.jobOfPlan(named);
    this.#plannedFile ??= job?.frames[0].name;
    return job;
  }

  #sayOnce(note: string): void {
    if (!this.#said.has(note)) this.#options.onNote?.(note);
    this.#said.add(note);
  }
}
