import { readFile, stat } from "node:fs/promises";
import { extname } from "node:path";
import { InputError } from "../errors.ts";
import { read3mf } from "./formats/3mf/3mf.ts";
import { readCli } from "./formats/cli/cli.ts";
import { readIlt } from "./formats/cli/ilt.ts";
import { empty } from "./formats/errors.ts";
import { readObj } from "./formats/obj.ts";
import { explainOtherType, UNREADABLE_TYPES } from "./formats/other-file-types.ts";
import { readStep } from "./formats/step/step.ts";
import { readStl } from "./formats/stl.ts";
import { checkLimit } from "./limits.ts";
import type { Model } from "./solid.ts";

const READERS = new Map<string, (bytes: Buffer) => Model | Promise<Model>>([
  [".stl", readStl],
  [".3mf", read3mf],
  [".obj", readObj],
  [".step", readStep],
  [".stp", readStep],
  [".cli", readCli],
  [".ilt", readIlt],
]);

export function isReadableGeometry(path: string): boolean {
  return READERS.has(extname(path).toLowerCase());
}

/** Formats that cannot be read count too, since `readModel` says best what to do about them. */
export function isGeometryFile(path: string): boolean {
  return isReadableGeometry(path) || UNREADABLE_TYPES.has(extname(path).toLowerCase());
}

/** Whether a file may bring several parts, which each get an id. */
export function mayHoldSeveralParts(path: string): boolean {
  return /\.(ilt|ste?p)$/i.test(path);
}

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
    const fault = extension ? `${extension} files are not supported` : "its name has no extension";
    const advice = `Export it as one of ${[...READERS.keys()].join(", ")}.`;
    throw new InputError("model-unsupported", UNREADABLE_TYPES.get(extension) ?? `${fault}. ${advice}`);
  }
  if (entry.size === 0) throw empty("the file is empty");
  checkLimit("bytes", entry.size);
  const bytes = await readFile(path);
  try {
    return await reader(bytes);
  } catch (error) {
    const otherType = error instanceof InputError && explainOtherType(bytes, extension);
    throw otherType ? new InputError("model-unsupported", otherType) : error;
  }
}
