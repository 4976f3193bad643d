import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { join, resolve, sep } from "node:path";
import { InputError } from "@bedtwin/scene";

export const MAX_UPLOAD_MB = 200;
/** How much of what was uploaded and has not been built is kept; the oldest goes first. */
const MAX_SPARE_MB = 1000;

/** A key is a folder that is named after the file's content, and the file's own name. */
const KEY = /^[\da-f]{16}\/(?!\.)[^/\\]+$/;
/** Lies beside a file that a build was started with, where every viewer of the store can see it. */
const USED = ".used";

/** The files that pages have sent. Those that a build has used stay in the store, so that it can be replayed. */
export class Uploads {
  readonly folder: string;
  /** The size of each that was sent to this viewer and that it has not built, oldest first. */
  readonly #spare = new Map<string, number>();

  constructor(store: string) {
    this.folder = resolve(store, "uploads");
  }

  /** Returns the file's key. */
  async add(givenName: string, bytes: Uint8Array): Promise<string> {
    const name = safeName(givenName);
    const hash = createHash("sha256").update(name).update(bytes).digest("hex").slice(0, 16);
    const key = `${hash}/${name}`;
    await mkdir(join(this.folder, hash), { recursive: true });
    this.#spare.delete(key);
    this.#spare.set(key, bytes.length);
    // A build may be reading an earlier copy, and must never find it half written.
    const partial = join(this.folder, hash, `.${randomUUID()}`);
    await writeFile(partial, bytes);
    await rename(partial, join(this.folder, key));
    while ([...this.#spare.values()].reduce((sum, size) => sum + size, 0) > MAX_SPARE_MB * 1e6)
      await this.#remove(this.#spare.keys().next().value!);
    return key;
  }

  async keep(keys: string[]): Promise<void> {
    for (const key of keys) this.#spare.delete(key);
    await Promise.all(keys.map((key) => writeFile(join(this.folder, key, "..", USED), "")));
  }

  async close(): Promise<void> {
    await Promise.all([...this.#spare.keys()].map((key) => this.#remove(key)));
  }

  async #remove(key: string): Promise<void> {
    this.#spare.delete(key);
    const own = join(this.folder, key, "..");
    if (!existsSync(join(own, USED))) await rm(own, { recursive: true, force: true });
  }
}

/**
 * Where the file that a page's scenario names lies: it is an upload's key, or has the name of one of `companions`.
 * A page can name no other file of this machine.
 */
export function locateUpload(folder: string, typed: string, companions: string[]): string {
  const name = safeName(typed);
  const isNamesake = (key: string): boolean => safeName(key).toLowerCase() === name.toLowerCase();
  const key = [typed, ...companions.filter(isNamesake)].find(
    (candidate) => KEY.test(candidate) && existsSync(join(folder, candidate)),
  );
  if (key) return join(folder, key);
  throw new InputError("not-uploaded", `The scenario needs ${name}. Drop that file together with it.`);
}

export function keyOf(folder: string, path: string): string {
  return path.slice(folder.length + 1).replace(sep, "/");
}

/** A path's last name, as one that every system can store. */
function safeName(path: string): string {
  const name = path.split(/[/\\]/).at(-1)!.normalize();
  return name
    .replaceAll(/[\p{Cc}<>:"|?*]/gu, "_")
    .slice(-60)
    .replace(/^\.|^$/, "_");
}
