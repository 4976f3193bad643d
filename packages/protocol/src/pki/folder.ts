import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { InputError } from "@bedtwin/scene";

/** A path among a store's keys, certificates and users. */
export function pkiPath(store: string, ...names: string[]): string {
  return join(store, "pki", ...names);
}

/** Writes a file there whole or not at all, for its owner's eyes only and out of git's sight. */
export async function writePkiFile(store: string, name: string, content: string | Uint8Array): Promise<void> {
  const path = pkiPath(store, name);
  const { default: writeFileAtomic } = await import("write-file-atomic");
  try {
    await mkdir(store, { recursive: true });
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(pkiPath(store, ".gitignore"), "*\n");
    await writeFileAtomic(path, Buffer.from(content), { mode: 0o600 });
  } catch (cause) {
    const why = (cause as NodeJS.ErrnoException).code;
    throw new InputError("bad-store", `Cannot write ${path} (${why}). Choose another --store.`, { cause });
  }
}

/** For `catch`: a missing file is not an error. */
export function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code === "ENOENT") return undefined;
  throw new InputError("bad-store", `Cannot read ${error.path} (${error.code}). Choose another --store.`);
}
