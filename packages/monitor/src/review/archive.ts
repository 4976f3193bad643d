// One build as a tar file of a store that holds nothing else: no other build, no keys, no users and no drills.
import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, parse } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { InputError } from "@bedtwin/scene";
import { packTar, unpackTar } from "modern-tar/fs";
import { DATABASE, Store } from "../store/store.ts";

const FRAME_FILE = /^frames\/\d+\/[\w-]+\.\w+$/;

export async function packArchive(store: Store, id: number): Promise<Readable> {
  const scratch = await mkdtemp(join(tmpdir(), "bedtwin-archive-"));
  // Windows cannot delete a file that libsql still holds.
  const clear = (): Promise<void> => rm(scratch, { recursive: true, force: true }).catch(() => {});
  try {
    const frames = store.copyBuild(id, join(scratch, DATABASE));
    const files = [[scratch, DATABASE], ...frames.map((frame) => [store.folder, frame])]
      .map(([folder, target]) => ({ type: "file" as const, source: join(folder, target), target }))
      .filter(({ source }) => existsSync(source));
    return packTar(files).once("close", clear);
  } catch (error) {
    await clear();
    throw error;
  }
}

export function isArchive(path: string): boolean {
  return /\.tar$/i.test(path);
}

/** Unpacks into a new store within `parent`, and returns its folder. A second call finds it, with any reviews added since. */
export async function unpackArchive(path: string, parent: string): Promise<string> {
  const refusal = (cause: unknown): InputError => {
    const { syscall, code, path: file } = cause as NodeJS.ErrnoException;
    const problem = syscall
      ? `${code} at ${file}.`
      : "it is cut short, or is not a build's archive. Save it again from the build's review page.";
    return new InputError("bad-archive", `Cannot open ${path}: ${problem}`, { cause });
  };
  let unpacked: string | undefined;
  try {
    const { size, mtimeMs } = await stat(path);
    const stamp = createHash("sha256").update(`${size} ${mtimeMs}`).digest("hex").slice(0, 8);
    const folder = join(parent, `${parse(path).name}-${stamp}`);
    if (Store.isIn(folder)) return folder;
    await mkdir(parent, { recursive: true });
    unpacked = await mkdtemp(`${folder}-partial-`);
    await pipeline(
      createReadStream(path),
      unpackTar(unpacked, {
        strict: true,
        filter: ({ type, name }) => type === "file" && (name === DATABASE || FRAME_FILE.test(name)),
      }),
    );
    if (!Store.isIn(unpacked)) throw new Error(`It has no ${DATABASE}.`);
    await rename(unpacked, folder);
    unpacked = folder;
    const store = Store.existing(folder);
    const files = store.pictures.files();
    store.close();
    if (!files.every((file) => FRAME_FILE.test(file))) throw new Error("It lists a frame outside itself.");
    return folder;
  } catch (cause) {
    if (unpacked) await rm(unpacked, { recursive: true, force: true });
    throw cause instanceof InputError && cause.code === "store-too-new" ? cause : refusal(cause);
  }
}
