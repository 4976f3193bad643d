import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve, sep } from "node:path";
import { InputError } from "@bedtwin/scene";
import writeFileAtomic from "write-file-atomic";

export const MAX_UPLOAD_MB = 200;
/** What was uploaded and never built is kept this long, so that a job on a page outlasts a restart of the viewer. */
const SPARE = { days: 7, mb: 1000 };
/** File systems allow 255, and a file that is being written has a suffix. */
const MAX_NAME_BYTES = 200;

/** A key is a folder that is named after the file's content, and the file's own name. */
const KEY = /^[\da-f]{16}\/(?!\.)[^/\\]+$/;
/** Lies beside a file that a build was started with, where every viewer of the store can see it. */
const USED = ".used";

/** A page's scenario names a file that has not been uploaded. */
export class MissingUploadError extends InputError {
  readonly file: string;

  constructor(file: string) {
    super("not-uploaded", `The scenario needs ${file}. Drop that file here too.`);
    this.file = file;
  }
}

/** The files that pages have sent. Those that a build has used stay in the store, so that it can be replayed. */
export class Uploads {
  readonly #folder: string;

  constructor(store: string) {
    this.#folder = resolve(store, "uploads");
  }

  /** Returns the file's key. */
  async add(givenName: string, bytes: Uint8Array): Promise<string> {
    const name = safeName(givenName);
    const hash = createHash("sha256").update(name).update(bytes).digest("hex").slice(0, 16);
    await mkdir(join(this.#folder, hash), { recursive: true });
    // A build may be reading an earlier copy, and must never find it half written.
    const content = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    await writeFileAtomic(join(this.#folder, hash, name), content, { fsync: false });
    await this.#removeSpare();
    return `${hash}/${name}`;
  }

  /** The key of the file at a path, which is copied here if it lies elsewhere. */
  async keyFor(path: string): Promise<string> {
    if (dirname(dirname(path)) === this.#folder) return `${basename(dirname(path))}/${basename(path)}`;
    return this.add(path, await readFile(path));
  }

  has(key: string): boolean {
    return KEY.test(key) && existsSync(join(this.#folder, key));
  }

  /**
   * Where the file that a page's scenario names lies: it is an upload's key, or has the name of one of `companions`.
   * A page can name no other file of this machine.
   */
  locate(typed: string, companions: string[] = []): string {
    const key = [typed, ...companions.filter((each) => hasSameFileName(each, typed))].find((each) =>
      this.has(each),
    );
    if (!key) throw new MissingUploadError(safeName(typed));
    return join(this.#folder, key);
  }

  /** Marks uploads, by their paths, as used by a build. */
  async keep(paths: string[]): Promise<void> {
    await Promise.all(paths.map((path) => writeFile(join(dirname(path), USED), "")));
  }

  /** The page knows its files by their names, not by where the store keeps them. */
  withoutFolders(message: string): string {
    return message.replaceAll(this.#folder + sep, "\0").replaceAll(/\0[\da-f]{16}./g, "");
  }

  async #removeSpare(): Promise<void> {
    const folders = (await readdir(this.#folder)).map((name) => join(this.#folder, name));
    const spare = await Promise.all(folders.filter((folder) => !existsSync(join(folder, USED))).map(usageOf));
    let keptBytes = 0;
    for (const { folder, bytes, changedMs } of spare.flat().sort((a, b) => b.changedMs - a.changedMs)) {
      keptBytes += bytes;
      if (keptBytes > SPARE.mb * 1e6 || Date.now() - changedMs > SPARE.days * 86_400_000)
        await rm(folder, { recursive: true, force: true });
    }
  }
}

export function hasSameFileName(a: string, b: string): boolean {
  return safeName(a).toLowerCase() === safeName(b).toLowerCase();
}

/** Empty if another request is changing the folder at this moment. */
async function usageOf(folder: string): Promise<{ folder: string; bytes: number; changedMs: number }[]> {
  try {
    const { size, mtimeMs } = await stat(join(folder, (await readdir(folder))[0]));
    return [{ folder, bytes: size, changedMs: mtimeMs }];
  } catch {
    return [];
  }
}

/** A path's last name, as one that every system can store. A long one keeps its start and its extension. */
function safeName(path: string): string {
  const name = path
    .split(/[/\\]/)
    .at(-1)!
    .normalize()
    .replaceAll(/[\p{Cc}<>:"|?*]/gu, "_")
    .replace(/^\.|^$/, "_");
  const [, stem, extension] = /^(.*?)((?:\.\w{1,8})?)$/s.exec(name)!;
  const { read } = new TextEncoder().encodeInto(stem, new Uint8Array(MAX_NAME_BYTES - extension.length));
  return stem.slice(0, read) + extension;
}
