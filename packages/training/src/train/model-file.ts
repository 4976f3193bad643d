import { constants } from "node:fs";
import { access, mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { BedtwinError, checkOutputs, InputError } from "@bedtwin/scene";

/** Makes the file's folder, and refuses now what would otherwise fail after a long training. */
export async function prepareFile(path: string, replace: boolean): Promise<void> {
  checkOutputs([path], replace);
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
  const { default: writeFileAtomic } = await import("write-file-atomic");
  try {
    await writeFileAtomic(path, Buffer.from(content));
  } catch (cause) {
    const why = (cause as NodeJS.ErrnoException).code;
    throw new BedtwinError("cannot-write", `Cannot write ${path} (${why}).`, { cause });
  }
}
