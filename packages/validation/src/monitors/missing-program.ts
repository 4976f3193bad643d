import { statSync } from "node:fs";
import { basename, delimiter, resolve } from "node:path";

/** One word, with nothing in it that a shell would expand. */
const PLAIN_WORD = /^[\p{L}\p{N}_.:/\\-]+$/u;

/** Whether a command is a single word that names no program. Of a longer one, only the shell can tell. */
export function isMissingProgram(command: string): boolean {
  if (!PLAIN_WORD.test(command)) return false;
  const { PATH = "", PATHEXT = "" } = process.env;
  const isWindows = process.platform === "win32";
  const searched = [...PATH.split(delimiter), ...(isWindows ? ["."] : [])];
  const folders = basename(command) === command ? searched : ["."];
  const names = ["", ...PATHEXT.split(";")].map((extension) => command + extension);
  return !folders.some((folder) => names.some((name) => isProgram(resolve(folder, name), isWindows)));
}

function isProgram(path: string, isWindows: boolean): boolean {
  try {
    const stats = statSync(path);
    return stats.isFile() && (isWindows || (stats.mode & 0o111) !== 0);
  } catch {
    // It is not there, or lies in a folder that this user may not read.
    return false;
  }
}
