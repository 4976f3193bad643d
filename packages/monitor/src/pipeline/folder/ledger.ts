import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { crc32 } from "node:zlib";
import { type GreyImage, InputError, readGreyImage } from "@bedtwin/scene";
import type { JudgedFile, FramePicture, SourceFile } from "../../store/records.ts";
import type { Store } from "../../store/store.ts";
import { changedMsOf, listImages, stampOf } from "../../sources/folder/listing.ts";

/** A file's bytes, with its pixels or else the reason that there are none. */
export interface ReadFile extends SourceFile {
  picture: Omit<FramePicture, "lamp"> & { image?: GreyImage };
  fault?: string;
}

/** Which of a folder's files are there, how long each has lain unchanged, and which have been dealt with. */
export class Ledger {
  /** The latest result of each name. */
  readonly judged = new Map<string, JudgedFile>();
  present = new Map<string, { stamp: string; sinceMs: number }>();
  readonly #folder: string;
  readonly #store: Store;
  readonly #leftOut: string | undefined;
  /** The stamp that each file had when it was judged or passed over. */
  readonly #settled = new Map<string, string>();
  /** Files that are waiting for something are not decoded again and again. */
  readonly #read = new Map<string, ReadFile>();
  #hasScanned = false;

  /** `leftOut` is the real path of a file or folder that holds no frames. */
  constructor(folder: string, store: Store, leftOut?: string) {
    this.#leftOut = leftOut;
    this.#folder = folder;
    this.#store = store;
    this.note(store.sourceFiles.judged(folder));
  }

  scan(): void {
    const [before, nowMs] = [this.present, performance.now()];
    const stamps = listImages(this.#folder, this.#leftOut ? [this.#leftOut] : []);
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

  isPending(name: string): boolean {
    return this.#settled.get(name) !== this.present.get(name)!.stamp;
  }

  quietMs(name: string): number {
    return performance.now() - this.present.get(name)!.sinceMs;
  }

  /** Undefined if the file has changed since the scan. */
  async read(name: string): Promise<ReadFile | undefined> {
    const { stamp } = this.present.get(name)!;
    const known = this.#read.get(name);
    // One that could not be opened may only have been locked.
    if (known?.stamp !== stamp || known.picture.data.length === 0)
      this.#read.set(name, await this.#load(name, stamp));
    return stampOf(join(this.#folder, name)) === stamp ? this.#read.get(name) : undefined;
  }

  /** These need no more attention unless they change. */
  passOver(names: readonly string[]): void {
    for (const name of names) this.#settle(name, this.present.get(name)!.stamp);
  }

  note(files: readonly JudgedFile[]): void {
    for (const file of files) {
      // Deleting first keeps the map in the order of the results.
      this.judged.delete(file.name);
      this.judged.set(file.name, file);
      this.#settle(file.name, file.stamp);
    }
  }

  /** Makes a build's files pending again. */
  forget(buildId: number): void {
    this.#store.sourceFiles.forget(buildId);
    for (const [name, file] of this.judged) {
      if (file.buildId !== buildId) continue;
      this.judged.delete(name);
      this.#settled.delete(name);
    }
  }

  #settle(name: string, stamp: string): void {
    this.#settled.set(name, stamp);
    this.#read.delete(name);
  }

  async #load(name: string, stamp: string): Promise<ReadFile> {
    const format = ({ p: "png", j: "jpeg", t: "tiff" } as const)[extname(name)[1].toLowerCase() as "p"];
    const bytes = await readFile(join(this.#folder, name)).catch((error: NodeJS.ErrnoException) => error);
    const data = bytes instanceof Error ? new Uint8Array() : bytes;
    const file = {
      name,
      stamp,
      crc: crc32(data),
      picture: { format, rectified: false, width: 0, height: 0, data },
    };
    if (bytes instanceof Error) return { ...file, fault: `${name} cannot be opened (${bytes.code})` };
    try {
      const image = await readGreyImage(data);
      return { ...file, picture: { ...file.picture, width: image.width, height: image.height, image } };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { ...file, fault: error.message.replace("The image", name).split(";")[0] };
    }
  }
}
