import { InputError } from "@bedtwin/scene";
import type { FolderJob } from "../../sources/folder/frame-folder.ts";
import type { NamedFrame } from "../../sources/folder/read-names.ts";
import { FIRST_FRAMES } from "../../sources/frame-file.ts";
import { bitsOf } from "../../sources/recorded-job.ts";
import type { JudgedFile, StoredBuild } from "../../store/records.ts";
import type { Store } from "../../store/store.ts";
import { frameOf, showsSameBed } from "../build-job.ts";
import { isSameSize } from "../analyse-job.ts";
import type { FileTracker, StampedFile } from "./file-tracker.ts";

/** Tells which stored build a folder's frames belong to. A folder names no runs, and may be used for one after another. */
export class BuildMatcher {
  readonly #store: Store;
  readonly #folder: string;
  readonly #tracker: FileTracker;

  constructor(store: Store, folder: string, tracker: FileTracker) {
    this.#store = store;
    this.#folder = folder;
    this.#tracker = tracker;
  }

  /** The newest build that has any of a job's files. */
  latest({ byName }: Pick<FolderJob, "byName">): StoredBuild | undefined {
    let id = 0;
    for (const name of byName.keys()) id = Math.max(id, this.#tracker.judged.get(name)?.buildId ?? 0);
    return this.#store.build(id);
  }

  /** The `job.build` of a job's next run. One that was begun and got no result is used again. */
  nextName({ key }: FolderJob): string {
    for (let count = 1; ; count++) {
      const name = `${this.#folder}#${key}#${count}`;
      if (!this.#store.buildOfRun(name)?.lastLayer) return name;
    }
  }

  /** Why results under today's names and settings cannot follow on from a build's, if they cannot. */
  async whyOutdated(job: FolderJob, { id, job: stored }: StoredBuild): Promise<string | undefined> {
    if (!showsSameBed(stored, job)) return "The bed's settings have changed";
    const files = this.#filesOf(job, id);
    const renamed = files.find(({ name, layer, phase }) => {
      const now = job.byName.get(name)!;
      return now.layer !== layer || now.phase !== phase;
    });
    if (renamed)
      return `${renamed.name} is no longer taken for layer ${renamed.layer} after ${renamed.phase}`;
    if (files.length >= FIRST_FRAMES) return undefined;

    // A build that is followed from its first frame takes its size and depth from that one alone.
    const [own, pending] = [
      new Set(files.map(({ name }) => name)),
      new Set(this.#tracker.pending(job.frames)),
    ];
    const frames = job.frames.filter((frame) => own.has(frame.name) || pending.has(frame));
    const layout = frames.length > files.length ? await job.layout(frames) : undefined;
    if (!layout || layout instanceof InputError) return undefined;
    if (!job.settings.calibration && !isSameSize(layout, frameOf(stored)))
      return `Most frames have ${layout.width}×${layout.height} pixels, unlike the first`;
    const bits = bitsOf(job.settings, layout) ?? 0;
    return stored.bits && bits > stored.bits
      ? `The frames have ${bits} bits, more than the first showed`
      : undefined;
  }

  /**
   * Whether these new files show that the machine has cleared its folder, or is writing over it, for another build.
   * One frame that is written over is a further attempt, unless it is the build's first.
   */
  async beginsAgain(job: FolderJob, { id, lastLayer }: StoredBuild, files: StampedFile[]): Promise<boolean> {
    const [{ layer }] = files;
    if (layer >= lastLayer) return false;
    const inOrder = this.#filesOf(job, id).filter(({ judged, late }) => judged && !late);
    const [first] = inOrder.sort((a, b) => a.layer - b.layer);
    const isCleared = first && !this.#tracker.present.has(first.name) && layer <= first.layer;
    if (isCleared && files.some(({ name }) => !this.#tracker.judged.has(name))) return true;
    if (!files.some((file) => this.#isWrittenOver(file, id))) return false;
    if (layer <= (first?.layer ?? 0)) return true;

    const neighbours = job.frames.filter((frame) => Math.abs(frame.layer - layer) === job.layerStep);
    const changed = (await this.#tracker.read(job, this.#tracker.pending(neighbours))) ?? [];
    return (
      changed.some((file) => this.#isWrittenOver(file, id)) ||
      neighbours.some((frame) => this.#wasWrittenOver(frame, id))
    );
  }

  /** The first files of another build, if they were taken for further attempts before that build showed itself. */
  takenForAttempts(job: FolderJob, id: number, beforeLayer: number): JudgedFile[] {
    const late = this.#filesOf(job, id).filter((file) => file.late);
    let from = beforeLayer;
    while (late.some(({ layer }) => layer === from - job.layerStep)) from -= job.layerStep;
    return late.filter(({ layer }) => layer >= from && layer < beforeLayer);
  }

  #filesOf({ byName }: FolderJob, id: number): JudgedFile[] {
    return [...this.#tracker.judged.values()].filter(
      ({ name, buildId }) => buildId === id && byName.has(name),
    );
  }

  #isWrittenOver({ name, crc }: StampedFile, id: number): boolean {
    const earlier = this.#tracker.judged.get(name);
    return earlier?.buildId === id && earlier.judged && earlier.crc !== crc;
  }

  #wasWrittenOver({ name }: NamedFrame, id: number): boolean {
    const file = this.#tracker.judged.get(name);
    if (file?.buildId !== id || !file.late) return false;
    return this.#store.result(id, { ...file, attempt: file.attempt - 1 })?.judged ?? false;
  }
}
