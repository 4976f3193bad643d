import { join } from "node:path";
import type { FrameFolder } from "../../sources/folder/frame-folder.ts";
import { changedMsOf, stampOf } from "../../sources/folder/listing.ts";
import type { NamedFrame } from "../../sources/folder/read-names.ts";
import type { FrameFile } from "../../sources/frame-file.ts";
import type { RecordedJob } from "../../sources/recorded-job.ts";
import type { JudgedFile, SourceFile } from "../../store/records.ts";
import type { Store } from "../../store/store.ts";

export type StampedFile = NamedFrame & FrameFile & SourceFile;

/** A file is not read until it has lain unchanged for this long. */
const SETTLE_MS = 300;

/** Which of a folder's files are there, how long each has lain unchanged, and which have been dealt with. */
export class FileTracker {
  /** The latest result of each name. */
  readonly judged = new Map<string, JudgedFile>();
  present = new Map<string, { stamp: string; sinceMs: number }>();
  readonly #folder: FrameFolder;
  readonly #store: Store;
  /** The stamp that each file had when it was judged or passed over. */
  readonly #settled = new Map<string, string>();
  /** Files that are waiting for something are not decoded again and again. */
  readonly #read = new Map<string, { stamp: string; bits?: number; file: FrameFile }>();
  #hasScanned = false;

  constructor(folder: FrameFolder, store: Store) {
    this.#folder = folder;
    this.#store = store;
    this.note(store.sourceFiles.judged(folder.path));
  }

  scan(): void {
    const [before, nowMs] = [this.present, performance.now()];
    const stamps = this.#folder.list();
    this.present = new Map();
    for (const [name, stamp] of stamps) {
      // A share's clock may be wrong, so it is trusted only for what was there at the start.
      const ageMs = this.#hasScanned ? 0 : Math.max(0, Date.now() - changedMsOf(stamp));
      const known = before.get(name);
      this.present.set(name, known?.stamp === stamp ? known : { stamp, sinceMs: nowMs - ageMs });
    }
    for (const name of this.#read.keys()) if (!stamps.has(name)) this.#read.delete(name);
    this.#hasScanned = true;
  }

  pending<Named extends { name: string }>(frames: readonly Named[]): Named[] {
    return frames.filter(({ name }) => this.#settled.get(name) !== this.present.get(name)!.stamp);
  }

  quietMs({ name }: NamedFrame): number {
    return performance.now() - this.present.get(name)!.sinceMs;
  }

  /** Undefined while any of them is still being written. */
  async read(job: RecordedJob, frames: NamedFrame[], bits?: number): Promise<StampedFile[] | undefined> {
    if (frames.some((frame) => this.quietMs(frame) < SETTLE_MS)) return undefined;
    const files = await Promise.all(
      frames.map(async (frame): Promise<StampedFile> => {
        const { stamp } = this.present.get(frame.name)!;
        const known = this.#read.get(frame.name);
        // One that could not be opened may only have been locked.
        const isKnown = known?.stamp === stamp && known.bits === bits && known.file.picture.data.length > 0;
        const file = isKnown ? known.file : await job.read(frame, bits);
        this.#read.set(frame.name, { stamp, bits, file });
        return { ...frame, ...file, stamp };
      }),
    );
    return files.every(({ name, stamp }) => stampOf(join(this.#folder.path, name)) === stamp)
      ? files
      : undefined;
  }

  /** These need no more attention unless they change. */
  passOver(frames: readonly { name: string }[]): void {
    for (const { name } of frames) this.#settle(name, this.present.get(name)!.stamp);
  }

  note(files: readonly JudgedFile[]): void {
    for (const file of files) {
      // Deleting first keeps the map in the order of the results.
      this.judged.delete(file.name);
      this.judged.set(file.name, file);
      this.#settle(file.name, file.stamp);
    }
  }

  /** Makes these files pending again. */
  reopen(files: readonly JudgedFile[]): void {
    for (const { name } of files) {
      this.judged.delete(name);
      this.#settled.delete(name);
    }
  }

  /** Makes all of a build's files pending again, after a restart too. */
  forget(buildId: number): void {
    this.#store.sourceFiles.forget(buildId);
    this.reopen([...this.judged.values()].filter((file) => file.buildId === buildId));
  }

  #settle(name: string, stamp: string): void {
    this.#settled.set(name, stamp);
    this.#read.delete(name);
  }
}
