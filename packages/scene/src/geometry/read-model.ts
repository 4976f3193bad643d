import { readFile, stat } from "node:fs/promises";
import { extname } from "node:path";
import { InputError } from "../errors.ts";
import { read3mf } from "./formats/3mf/3mf.ts";
import { readCli } from "./formats/cli/cli.ts";
import { empty } from "./formats/errors.ts";
import { readObj } from "./formats/obj.ts";
import { explainImpostor } from "./formats/other-file-types.ts";
import { readStl } from "./formats/stl.ts";
import { checkLimit } from "./limits.ts";
import type { Model } from "./solid.ts";

const READERS = new Map<string, (bytes: Buffer) => Model>([
  [".stl", readStl],
  [".3mf", read3mf],
  [".obj", readObj],
  [".cli", readCli],
]);

const SYSTEM_FAULTS: Record<string, string> = {
  ENOENT: "there is no such file.",
  ENOTDIR: "there is no such file.",
  EACCES: "permission is denied.",
};

/** Reads and repairs a geometry file. One that holds nothing to build is refused with an `InputError`. */
export async function readModel(path: string): Promise<Model> {
  try {
    return await read(path);
  } catch (cause) {
    const { code = "", message, syscall } = cause as NodeJS.ErrnoException;
    if (cause instanceof InputError) throw new InputError(code, `Cannot read ${path}: ${message}`);
    if (!syscall) throw cause;
    throw new InputError("model-unreadable", `Cannot read ${path}: ${SYSTEM_FAULTS[code] ?? message}`, {
      cause,
    });
  }
}

async function read(path: string): Promise<Model> {
  const entry = await stat(path);
  if (!entry.isFile()) {
    throw new InputError(
      "model-unreadable",
      `it is ${entry.isDirectory() ? "a folder, " : ""}not a file. Name one model file.`,
    );
  }
  const extension = extname(path).toLowerCase();
  const reader = READERS.get(extension);
  if (!reader) {
    const kind = /^\.ste?p$/.test(extension) ? "STEP" : extension;
    const fault = kind ? `${kind} files are not supported` : "its name has no extension";
    throw new InputError(
      "model-unsupported",
      `${fault}. Export it as one of ${[...READERS.keys()].join(", ")}.`,
    );
  }
  if (entry.size === 0) throw empty("the file is empty");
  checkLimit("bytes", entry.size);
  const bytes = await readFile(path);
  try {
    return reader(bytes);
  } catch (error) {
    const impostor = error instanceof InputError && explainImpostor(bytes, extension);
    throw impostor ? new InputError("model-unsupported", impostor) : error;
  }
}
