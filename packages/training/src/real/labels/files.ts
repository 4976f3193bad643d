// The files of a labelled set, and which frame each label is for.
import { readdir, readFile, stat } from "node:fs/promises";
import { basename, dirname, join, parse, relative, resolve } from "node:path";
import { decodeText, few, isImageName, sortNaturally, unreadableFolder } from "@bedtwin/scene";
import { badLabels } from "./format.ts";

const MOST_DEPTH = 5;
const SKIPPED = /^(\.|__MACOSX$|node_modules$)/;
const TEST_SPLIT = /(^|_)(val|valid|validation|test)(\d{4})?$/i;

/** Each path is absolute. */
export interface LabelFiles {
  /** The files among which the labels are. */
  labels: string[];
  /** The images among which the frames are. Masks may be among them. */
  images: string[];
  /** The user named the labels apart from the frames. */
  isApart: boolean;
  /** The folders that lead to a file from the one that was given, and then its name without the ending. */
  stepsTo(path: string): string[];
}

/** A COCO file, or YOLO's `data.yaml`. */
export function isLabelFile(path: string): boolean {
  return /\.(json|ya?ml)$/i.test(path);
}

/** A file stands for its folder, or for the one above if that is called `annotations`. */
export async function labelFilesOf(frames: string, labels?: string): Promise<LabelFiles> {
  const rootOf = (path: string): string =>
    isLabelFile(path)
      ? resolve(path, /^annotations?$/i.test(basename(resolve(path, ".."))) ? "../.." : "..")
      : resolve(path);
  const named = labels ?? frames;
  if (isLabelFile(named))
    await stat(named).catch(({ code }) => {
      throw badLabels(`Cannot read ${named} (${code}). Check its path.`);
    });
  const roots = [rootOf(named), rootOf(frames)];
  const inFrames = await filesIn(roots[1]);
  const inLabels = /\.json$/i.test(named)
    ? [resolve(named)]
    : (roots[0] === roots[1] ? inFrames : await filesIn(roots[0])).filter(
        (path) => !isLabelFile(named) || !isLabelFile(path) || path === resolve(named),
      );
  return {
    labels: inLabels,
    images: inFrames.filter((path) => isImageName(basename(path))),
    isApart: labels !== undefined && roots[0] !== roots[1],
    stepsTo(path) {
      const [within] = roots
        .map((root) => relative(root, path))
        .sort((a, b) => +a.startsWith("..") - +b.startsWith(".."));
      return stepsOf(within);
    },
  };
}

/** A path's folders, and its name without the ending, whichever system wrote it. */
export function stepsOf(path: string): string[] {
  const steps = path.normalize().split(/[/\\]/);
  return [...steps.slice(0, -1), parse(steps.at(-1)!).name];
}

export function isTestSplit(names: readonly string[]): boolean {
  return names.some((name) => TEST_SPLIT.test(name));
}

export async function readText(path: string): Promise<string> {
  const bytes = await readFile(path).catch(({ code }) => {
    throw badLabels(`Cannot read ${path} (${code}). Check its permissions and its size.`);
  });
  return decodeText(bytes);
}

/** Each is trimmed, and empty ones stay. */
export async function readLines(path: string): Promise<string[]> {
  return (await readText(path)).split(/\r\n?|\n/).map((line) => line.trim());
}

/** Finds frames by name. Of several with one name, it takes the one whose folders are most like the label's. */
export class FrameIndex {
  readonly #byName = new Map<string, string[]>();

  constructor(frames: readonly string[]) {
    for (const path of frames) {
      const name = stepsOf(path).at(-1)!.toLowerCase();
      this.#byName.set(name, [...(this.#byName.get(name) ?? []), path]);
    }
  }

  find(steps: readonly string[]): string | undefined {
    const namesakes = this.#byName.get(steps.at(-1)!.toLowerCase()) ?? [];
    const shared = (path: string): number =>
      steps.filter((step) => stepsOf(dirname(path) + "/").includes(step)).length;
    const [best, second] = namesakes.toSorted((a, b) => shared(b) - shared(a));
    if (second === undefined || shared(second) < shared(best)) return best;
    const next = "Give the one folder of frames, and its labels with --labels";
    throw badLabels(`The labels of ${steps.at(-1)} could be those of ${best} or of ${second}. ${next}.`);
  }
}

/** Says which labels have no frame, and refuses a set in which none has. */
export function checkPairing(paired: number, strays: readonly string[], note: (text: string) => void): void {
  if (paired === 0) {
    const such = strays.length > 0 ? `, such as ${strays[0]},` : "";
    const next =
      "Export the images with them, or give the folder of frames and name the labels with --labels";
    throw badLabels(`The labels${such} have no frames. ${next}.`);
  }
  if (strays.length > 0) note(`No frame was found for the labels of ${few(strays, 3)}.`);
}

async function filesIn(folder: string, depth = 0): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((cause: NodeJS.ErrnoException) => {
    if (depth === 0) throw unreadableFolder(folder, cause, "frames or labels");
    return [];
  });
  const files: string[][] = [];
  for (const entry of entries.filter(({ name }) => !SKIPPED.test(name))) {
    const path = join(folder, entry.name);
    const found = entry.isSymbolicLink() ? await stat(path).catch(() => undefined) : entry;
    if (found?.isFile()) files.push([path]);
    else if (found?.isDirectory() && depth < MOST_DEPTH) files.push(await filesIn(path, depth + 1));
  }
  return depth === 0 ? sortNaturally(files.flat()) : files.flat();
}
