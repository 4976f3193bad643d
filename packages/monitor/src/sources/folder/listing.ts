import { type Dirent, readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { isImageName, unreadableFolder } from "@bedtwin/scene";

/** Deep enough for `job/data/visible/0`. */
const MAX_DEPTH = 4;
const NOT_FRAMES = /^(\..*|references?|masks?|labels?|annotations?|thumb(nail)?s?)$/i;

/** The name under which a folder's builds are stored, whichever way its path is written. */
export function folderSource(folder: string): string {
  try {
    return realpathSync(folder);
  } catch (error) {
    throw unreadableFolder(folder, error as NodeJS.ErrnoException);
  }
}

/** The images under a folder, by their paths within it, each with its stamp. `leftOut` are real paths. */
export function listImages(
  folder: string,
  leftOut: readonly string[] = [],
  depth = MAX_DEPTH,
): Map<string, string> {
  const stamps = new Map<string, string>();
  const visit = (path: string, within: string[], entries: Dirent[]): void => {
    // The frames in a store are copies.
    if (within.length > 0 && entries.some(({ name }) => name === "builds.db")) return;
    for (const entry of entries) {
      const [inner, names] = [join(path, entry.name), [...within, entry.name]];
      if (leftOut.includes(inner)) continue;
      if (!entry.isDirectory() && isImageName(entry.name)) {
        const stamp = stampOf(inner);
        if (stamp) stamps.set(names.join("/"), stamp);
      } else if (!entry.isFile() && within.length < depth && !NOT_FRAMES.test(entry.name)) {
        visit(inner, names, entriesIfAny(inner));
      }
    }
  };
  visit(folder, [], readdirSync(folder, { withFileTypes: true }));
  return stamps;
}

/** A file's size and time of last change. Undefined if it has gone, or is no file. */
export function stampOf(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? `${stats.size}@${stats.mtimeMs}` : undefined;
  } catch {
    return undefined;
  }
}

export function changedMsOf(stamp: string): number {
  return Number(stamp.split("@")[1]);
}

/** A share has folders that are not ours to read, and a machine may remove one at any time. */
export function entriesIfAny(path: string): Dirent[] {
  try {
    return readdirSync(path, { withFileTypes: true });
  } catch {
    return [];
  }
}
