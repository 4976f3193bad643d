import { constants } from "node:fs";
import { access, mkdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { BedtwinError, InputError } from "@bedtwin/scene";

/** Makes the file's folder, and refuses now what would otherwise fail after a long training. */
export async function prepareFile(path: string, replace: boolean): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  if (path === "" || /[/\\]$/.test(path) || (existing && !existing.isFile())) {
    throw new InputError("not-a-file", `"${path}" is not a file. Give --out a name such as model.onnx.`);
  }
  if (existing && !replace) {
    throw new InputError("file-exists", `${path} exists. Give another --out, or --force to replace it.`);
  }
  try {
    await mkdir(dirname(path), { recursive: true });
    await access(dirname(path), constants.W_OK);
  } catch (cause) {
    const why = (cause as NodeJS.ErrnoException).code;
    throw new InputError("cannot-write", `Cannot write in ${dirname(path)} (${why}). Give another --out.`, {
      cause,
    });
  }
}

/** The file appears whole or not at all. */
export async function writeWhole(path: string, content: Uint8Array | string): Promise<void> {
  const draft = `${path}.${process.pid}.new`;
  try {
    await writeFile(draft, content);
    await rename(draft, path);
  } catch (cause) {
    await rm(draft, { force: true });
    const why = (cause as NodeJS.ErrnoException).code;
    throw new BedtwinError("cannot-write", `Cannot write ${path} (${why}).`, { cause });
  }
}
