import { compareMoments, InputError } from "@bedtwin/scene";
import type { BuildJob } from "../../result.ts";
import type { FolderJob } from "../../sources/folder/frame-folder.ts";
import type { NamedFrame } from "../../sources/folder/read-names.ts";
import { byMoment } from "../../sources/recorded-job.ts";
import { orRefusal } from "../../sources/references.ts";
import type { FrameSettings } from "../../sources/settings.ts";
import type { StoredBuild } from "../../store/records.ts";
import { newJob, resumedJob, showsChamber } from "../build-job.ts";
import { type ReadMoment, referenceImageOf } from "../capture.ts";
import type { RecorderOptions, WatchReport } from "../recorder.ts";
import { FolderBuild } from "./folder-build.ts";
import type { FileTracker, StampedFile } from "./file-tracker.ts";
import type { BuildMatcher } from "./build-matcher.ts";

export interface FolderWatchOptions
  extends
    FrameSettings,
    Omit<RecorderOptions, "job" | "source" | "showsChamber" | "originalId" | "previews"> {
  folder: string;
  /** Judge what is there and end, instead of waiting for more. */
  once?: boolean;
  /** Aborting it ends the watch after the frame in hand. */
  signal?: AbortSignal;
}

/** What a folder's watch and its intake share. */
export interface WatchedFolder {
  /** The real path. */
  path: string;
  tracker: FileTracker;
  runs: BuildMatcher;
  sayOnce(note: string): void;
}

/** If this many frames all disagree with the settings, the settings are wrong. Fewer may be stray files. */
const MIN_MISMATCHED_FRAMES = 3;

/** Decides when each of a folder's frames is ready, and into which build it goes. One build is open at a time. */
export class FrameIntake {
  /** Of the builds that have been closed, by id. */
  readonly reports = new Map<number, WatchReport>();
  readonly #options: FolderWatchOptions;
  readonly #folder: WatchedFolder;
  readonly #checked = new WeakSet<FolderJob["byName"]>();
  /** The keys of the jobs whose next frame begins another build. */
  readonly #beginning = new Set<string>();
  #open?: FolderBuild;

  constructor(folder: WatchedFolder, options: FolderWatchOptions) {
    this.#options = options;
    this.#folder = folder;
  }

  /** Judges a job's new frames in order, as far as they are ready. Returns whether none is left. */
  async catchUp(job: FolderJob, isOvertaken: boolean): Promise<boolean> {
    const { store, signal } = this.#options;
    const { tracker, runs } = this.#folder;
    let run = await this.#runOf(job);
    let isDone = true;
    for (const frames of byMoment(job.frames)) {
      if (tracker.pending(frames).length === 0) continue;
      if (signal?.aborted) return false;
      const hasLater = isOvertaken || compareMoments(frames[0], job.frames.at(-1)!) < 0;
      const files = await tracker.read(job, frames, run?.job.bits);
      const fresh = files && this.#withoutRepeats(files, run);
      if (fresh?.length === 0) continue;
      if (fresh && this.#isWhole(fresh, hasLater)) {
        if (run && (await runs.beginsAgain(job, run, fresh))) {
          tracker.reopen(runs.takenForAttempts(job, run.id, frames[0].layer));
          this.#beginning.add(job.key);
          return this.catchUp(job, isOvertaken);
        }
        const buildId = await this.#take(job, run, frames, fresh, hasLater);
        run = buildId ? store.build(buildId) : run;
        if (buildId) continue;
      }
      isDone = false;
      // A frame that is late anyway holds up no others.
      if (frames[0].layer >= (this.#recording(run)?.recorder.last?.layer ?? run?.lastLayer ?? 0)) break;
    }
    return isDone;
  }

  async close(): Promise<void> {
    const open = this.#open;
    this.#open = undefined;
    if (open) this.reports.set(open.recorder.buildId, await open.end());
  }

  /** The build that a job's next frame goes into, unless it begins one. */
  async #runOf(job: FolderJob): Promise<StoredBuild | undefined> {
    const { tracker, runs } = this.#folder;
    const run = this.#beginning.has(job.key) ? undefined : runs.latest(job);
    const change = run && !this.#checked.has(job.byName) && (await runs.whyOutdated(job, run));
    this.#checked.add(job.byName);
    if (!run || !change) return run;
    this.#options.onNote?.(
      `${change}, so build ${run.id} is left as it is and the frames are judged afresh.`,
    );
    await this.close();
    tracker.forget(run.id);
    this.#beginning.add(job.key);
    return undefined;
  }

  /** A file that was only touched needs no result, and a copy shares its original's. */
  #withoutRepeats(files: StampedFile[], run: StoredBuild | undefined): StampedFile[] {
    const { tracker } = this.#folder;
    return tracker.pending(files).filter((file) => {
      const isSame = tracker.judged.get(file.name)?.crc === file.crc;
      const copy = isSame || !run ? undefined : this.#options.store.sourceFiles.addCopy(run.id, file);
      if (copy)
        this.#options.onNote?.(
          `${file.name} is a copy of a frame of layer ${file.layer}, and shares its result.`,
        );
      if (copy) tracker.note([copy]);
      if (isSame) tracker.passOver([file]);
      return !isSame && !copy;
    });
  }

  /**
   * A file that cannot be read is taken for damaged once it has had time to be finished, and the machine has gone on.
   */
  #isWhole(files: StampedFile[], hasLater: boolean): boolean {
    const fault = files.find((file) => file.fault)?.fault;
    if (!fault || this.#options.once) return true;
    if (this.#isPatient(files)) return false;
    if (!hasLater) this.#folder.sayOnce(`${fault}. Waiting for the rest of it.`);
    return hasLater;
  }

  #isPatient(frames: NamedFrame[]): boolean {
    const { once, patienceS = 5 } = this.#options;
    return !once && frames.some((frame) => this.#folder.tracker.quietMs(frame) < patienceS * 1000);
  }

  /** Returns the id of the build that has the moment's result, or undefined if the moment has to wait. */
  async #take(
    job: FolderJob,
    run: StoredBuild | undefined,
    frames: NamedFrame[],
    fresh: StampedFile[],
    hasLater: boolean,
  ): Promise<number | undefined> {
    const { tracker } = this.#folder;
    const [moment] = frames;
    let build = this.#recording(run) ?? (run && (await this.#begin(resumedJob(run.job, job), job)));
    const references = build ? build.references : job.references;
    const planned = await references?.of(moment, job.frames);
    const follows = build?.follows(moment, job) ?? (moment.layer === 1 && moment.phase === job.phases[0]);
    // Until a later moment has come, nobody knows how many lamps the first one has.
    const lacksLamps = fresh.length < job.lampCount || (job.lampCount > 0 && !run && !hasLater);
    const lacksReference = references && !referenceImageOf({ planned });
    if (this.#isPatient(frames) && (!follows || lacksLamps || lacksReference)) return undefined;

    const described = build ? undefined : await this.#describe(job, { planned });
    build ??= described && (await this.#begin(described, job));
    const files = build && (await tracker.read(job, frames, build.recorder.job.bits));
    if (!build || !files) return undefined;
    tracker.note(await build.record({ files, planned }, fresh, job, Boolean(this.#options.once)));
    this.#beginning.delete(job.key);
    if (build.isComplete) await this.close();
    return build.recorder.buildId;
  }

  #recording(run: StoredBuild | undefined): FolderBuild | undefined {
    return run && this.#open?.recorder.buildId === run.id ? this.#open : undefined;
  }

  async #begin(described: BuildJob, job: FolderJob): Promise<FolderBuild> {
    await this.close();
    const options = {
      ...this.#options,
      job: described,
      source: this.#folder.path,
      showsChamber: showsChamber(job),
    };
    // The folder may still hold the higher layers of a build that this one is writing over.
    const highest = this.#folder.tracker.pending(job.frames).at(-1)?.layer ?? 0;
    described.layerCount = Math.max(described.layerCount || (job.references?.layerCount ?? 0), highest);
    return (this.#open = new FolderBuild(options, job.references));
  }

  /** Undefined if no frame that fits the settings has come yet, or if the job is left out. */
  async #describe(job: FolderJob, first: Pick<ReadMoment, "planned">): Promise<BuildJob | undefined> {
    const { tracker, runs, sayOnce } = this.#folder;
    const pending = tracker.pending(job.frames);
    const layout = await job.layout(pending);
    const described =
      layout instanceof InputError
        ? layout
        : orRefusal(() => newJob(runs.nextName(job), job, layout, referenceImageOf(first)));
    if (!(described instanceof InputError)) return described;
    if (!this.#options.once && (layout instanceof InputError || pending.length < MIN_MISMATCHED_FRAMES))
      return void sayOnce(`${described.message} Waiting for more frames.`);
    // Settings that have served another job are not at fault, and pictures of something else must not end the watch.
    if (tracker.judged.size === 0) throw described;
    sayOnce(`${job.name} is left out. ${described.message}`);
    return void tracker.passOver(pending);
  }
}
