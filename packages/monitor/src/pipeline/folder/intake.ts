import { join } from "node:path";
import { compareMoments, InputError } from "@bedtwin/scene";
import type { RecorderOptions, WatchReport } from "../recorder.ts";
import { BuildOpener } from "./build-opener.ts";
import { chosenOf, type FolderBuild, type MomentFiles } from "./folder-build.ts";
import { showsSameBed } from "../recorded-job.ts";
import type { Ledger } from "./ledger.ts";
import type { NamedFrame, NamedJob } from "../../sources/folder/naming.ts";
import { openReferences } from "../../sources/folder/references.ts";
import { latestRun, type Run } from "./runs.ts";
import type { FolderSettings } from "../../sources/folder/settings.ts";

export interface FolderWatchOptions
  extends
    FolderSettings,
    Omit<RecorderOptions, "job" | "source" | "showsChamber" | "originalId" | "previews"> {
  folder: string;
  /** Judge what is there and end, instead of waiting for more. */
  once?: boolean;
  /** Aborting it ends the watch after the frame in hand. */
  signal?: AbortSignal;
}

/** A file is not read until it has lain unchanged for this long. */
const SETTLE_MS = 300;

/** Decides when each of a folder's frames is ready, and into which build it goes. One build is open at a time. */
export class Intake {
  /** Of the builds that have been closed, by id. */
  readonly reports = new Map<number, WatchReport>();
  readonly #options: FolderWatchOptions;
  readonly #folder: string;
  readonly #ledger: Ledger;
  readonly #sayOnce: (note: string) => void;
  readonly #opener: BuildOpener;
  readonly #checked = new WeakSet<NamedJob>();
  #open?: FolderBuild;

  /** `folder` is the real path. */
  constructor(folder: string, ledger: Ledger, options: FolderWatchOptions, sayOnce: (note: string) => void) {
    this.#options = options;
    this.#folder = folder;
    this.#ledger = ledger;
    this.#sayOnce = sayOnce;
    this.#opener = new BuildOpener(folder, ledger, options, sayOnce);
  }

  /** Judges a job's new frames in order, as far as they are ready. Returns whether none is left. */
  async catchUp(job: NamedJob, isOvertaken: boolean): Promise<boolean> {
    // Of the jobs that have nothing new, only the latest is held against today's names and settings.
    const isDue = !this.#checked.has(job) && job.byName.has([...this.#ledger.judged.keys()].at(-1) ?? "");
    this.#checked.add(job);
    if (!isDue && !this.anyPending(job.frames)) return true;
    let run = await this.#runOf(job);
    const moments = byMoment(job.frames).filter((frames) => this.anyPending(frames));
    let isDone = true;
    for (const [at, frames] of moments.entries()) {
      if (this.#options.signal?.aborted) return false;
      const shot = await this.#read(frames);
      if (shot && this.#beginsAgain(run, shot)) run = { name: run.next, next: "" };
      if (shot && (await this.#take(job, run, shot, isOvertaken || at < moments.length - 1))) {
        if (!run.first) run = latestRun(this.#options.store, this.#folder, job, this.#ledger);
        continue;
      }
      isDone = false;
      // A frame that is late anyway holds up no others.
      if (frames[0].layer >= (run.stored?.lastLayer ?? 0) || !run.stored) break;
    }
    return isDone;
  }

  /** Results cannot follow on from those that took the names or the bed for something else. */
  async #runOf(job: NamedJob): Promise<Run> {
    const { store, onNote } = this.#options;
    const run = latestRun(store, this.#folder, job, this.#ledger);
    if (!run.stored || !run.first) return run;
    const now = job.byName.get(run.first.name);
    const isSameBed = showsSameBed(run.stored.job, this.#options);
    if (isSameBed && now?.layer === run.first.layer && now.phase === run.first.phase) return run;
    const change = isSameBed
      ? `${run.first.name} is no longer taken for layer ${run.first.layer} after ${run.first.phase}`
      : "The bed's settings have changed";
    onNote?.(`${change}, so build ${run.stored.id} is left as it is and the frames are judged afresh.`);
    await this.close();
    this.#ledger.forget(run.stored.id);
    return latestRun(store, this.#folder, job, this.#ledger);
  }

  /** A machine that clears or writes over its folder has begun another build. */
  #beginsAgain({ first }: Run, shot: MomentFiles): boolean {
    if (!first || shot[0].layer > first.layer) return false;
    if (!this.#ledger.present.has(first.name)) return shot.some(({ name }) => !this.#ledger.judged.has(name));
    return shot.some(({ name, crc, fault }) => name === first.name && crc !== first.crc && !fault);
  }

  /** Undefined while any of them is still being written. */
  async #read(frames: NamedFrame[]): Promise<MomentFiles | undefined> {
    if (frames.some(({ name }) => this.#ledger.quietMs(name) < SETTLE_MS)) return undefined;
    const files = await Promise.all(frames.map(({ name }) => this.#ledger.read(name)));
    return files.every(Boolean) ? frames.map((frame, at) => ({ ...frame, ...files[at]! })) : undefined;
  }

  /** Returns false if the moment has to wait. */
  async #take(job: NamedJob, run: Run, shot: MomentFiles, hasLater: boolean): Promise<boolean> {
    const { once = false, patienceS = 5, onNote } = this.#options;
    const names = shot.map(({ name }) => name);
    const fresh = shot.filter(({ name, crc }) => this.#ledger.judged.get(name)?.crc !== crc);
    const isPatient = !once && names.some((name) => this.#ledger.quietMs(name) < patienceS * 1000);
    const fault = chosenOf(shot).find((file) => file.fault)?.fault;
    if (fault && fresh.length > 0 && isPatient) return false;
    if (fresh.length === 0 || this.#isJudged(run, shot)) {
      for (const { name, layer } of fresh)
        onNote?.(`${name} is a second frame of layer ${layer}, and is left out.`);
      this.#ledger.passOver(names);
      return true;
    }
    if (fault && !hasLater && !once) {
      this.#sayOnce(`${fault}. Waiting for the rest of it.`);
      return false;
    }

    const isOpen = this.#open?.recorder.job.build === run.name;
    const last = isOpen ? undefined : run.stored?.lastLayer;
    const follows = isOpen
      ? this.#open!.recorder.gapBefore(shot[0], job.phases).length === 0
      : shot[0].layer <= (last ?? 0) + 1;
    // Until a later moment has come, nobody knows how many lamps the first one has.
    const lacksLamps =
      chosenOf(shot).length < job.lampCount || (job.lampCount > 0 && !run.stored && !hasLater);
    if (isPatient && (!follows || lacksLamps)) return false;

    const references = isOpen
      ? this.#open!.references
      : openReferences(this.#options, join(this.#folder, job.home));
    const planned = await references?.of(shot[0], job.frames);
    const reference = planned instanceof InputError ? undefined : planned;
    if (isPatient && references && !reference) return false;
    if (!isOpen) {
      const described = await this.#opener.describe(job, run.name, reference);
      if (!described) return false;
      await this.close();
      this.#open = this.#opener.open(job, described, references);
    }
    this.#ledger.note(await this.#open!.record(shot, planned, job));
    if (this.#open!.isComplete) await this.close();
    return true;
  }

  /** A moment that could not be judged may have another try. */
  #isJudged({ stored }: Run, shot: MomentFiles): boolean {
    if (!stored) return false;
    const earlier = shot.flatMap(({ name }) => this.#ledger.judged.get(name) ?? []);
    if (earlier.some(({ buildId, judged }) => buildId === stored.id && judged)) return true;
    return this.#options.store.result(stored.id, shot[0])?.judged ?? false;
  }

  async close(): Promise<void> {
    const open = this.#open;
    this.#open = undefined;
    if (open) this.reports.set(open.recorder.buildId, await open.end());
  }

  anyPending(frames: NamedFrame[]): boolean {
    return frames.some(({ name }) => this.#ledger.isPending(name));
  }
}

function byMoment(frames: NamedFrame[]): NamedFrame[][] {
  const moments: NamedFrame[][] = [];
  for (const frame of frames) {
    const last = moments.at(-1);
    if (last && compareMoments(last[0], frame) === 0) last.push(frame);
    else moments.push([frame]);
  }
  return moments;
}
