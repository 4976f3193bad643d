import { existsSync, statSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { InputError } from "./errors.ts";

/** Refuses, before any work is done, to write where a folder is, or where a file is unless `force` is set. */
export function checkOutputs(paths: readonly string[], force: boolean): void {
  for (const path of paths) {
    const exists = existsSync(path);
    if (/(^|[/\\])$/.test(path) || (exists && statSync(path).isDirectory())) {
      throw new InputError("bad-output", `"${path}" is not a file's name. Name a file to write.`);
    }
    if (exists && !force) {
      throw new InputError(
        "output-exists",
        `${path} exists. Choose another name, or replace it with --force.`,
      );
    }
  }
}

/** Writes a file and any folders above it. */
export async function writeOutput(path: string, content: string | Uint8Array, force: boolean): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content, { flag: force ? "w" : "wx" });
  } catch (cause) {
    const why = (cause as NodeJS.ErrnoException).code;
    throw new InputError("bad-output", `Cannot write ${path} (${why}). Choose another place.`, { cause });
  }
}
