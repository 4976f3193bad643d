import { layerNumbers } from "@bedtwin/scene";
import type { ParsedPath } from "./parse-path.ts";

export interface NamedFile extends ParsedPath {
  /** The path within the folder. */
  name: string;
}

/** Beside a folder's main series, another is a job of its own from this many files on. */
const FEWEST_FRAMES = 3;
const NOT_PHOTOGRAPHS = /mask|label|thumb|preview|overlay/;
/** A lower layer that comes this much later, in a series with no such layer, begins another build. */
const BETWEEN_BUILDS_MS = 600_000;

/**
 * Sorts the files of one folder into series whose names differ only in their numbers, largest first. A series takes
 * the largest of the other phase with it. Files in no series are strays.
 */
export function splitSeries(files: NamedFile[], isJudged: (name: string) => boolean): NamedFile[][] {
  const byId = new Map<string, NamedFile[]>();
  for (const file of files) {
    const id = `${file.phase} ${file.series}`;
    if (!byId.has(id)) byId.set(id, []);
    byId.get(id)!.push(file);
  }
  const votes = (series: NamedFile[]): number => series.length + Number(isJudged(series[0].name)) / 2;
  const left = [...byId.values()].sort((a, b) => votes(b) - votes(a));
  const found: NamedFile[][] = [];
  for (let main; (main = left.shift());) {
    const [{ series }] = main;
    if (found.length > 0 && (main.length < FEWEST_FRAMES || NOT_PHOTOGRAPHS.test(series))) continue;
    const other = left.findIndex(isOtherPhaseOf(main));
    found.push([...main, ...(other < 0 ? [] : left.splice(other, 1)[0])]);
  }
  return found;
}

function isOtherPhaseOf(main: NamedFile[]): (other: NamedFile[]) => boolean {
  const [{ phase, series }] = main;
  const numbersOf = (files: NamedFile[]): unknown[] => layerNumbers(files.map(({ stem }) => stem));
  return (other) => {
    const [file] = other;
    const [isAlike, isLong] = [file.series === series, 2 * other.length >= main.length];
    if (file.phase === phase) return false;
    if (file.phase && phase) return isAlike || isLong;
    // A machine may mark one phase alone, as in `layer_7` and `layer_7_recoat`. A lone `scan 77` marks nothing.
    const numbers = new Set(numbersOf(main));
    return isAlike && isLong && numbersOf(other).some((number) => numbers.has(number));
  };
}

/** Splits a series wherever the times in its names go on and its numbers start again. */
export function splitBuilds(files: NamedFile[]): NamedFile[][] {
  if (!files.every(({ time }) => time)) return [files];
  const numbers = layerNumbers(files.map(({ stem }) => stem));
  const inOrder = files
    .map((file, at) => ({ file, number: file.heightUm ?? numbers[at] ?? 0, ms: Date.parse(file.time!) }))
    .sort((a, b) => a.ms - b.ms || a.number - b.number);
  const builds: NamedFile[][] = [[]];
  const cameras = new Map<string, { last: number; lastMs: number; lowest: number; seen: Set<number> }>();
  for (const { file, number, ms } of inOrder) {
    const id = `${file.phase} ${file.lamp}`;
    const before = cameras.get(id);
    const startsAgain =
      before &&
      number < before.last &&
      (before.seen.has(number) || (number < before.lowest && ms - before.lastMs > BETWEEN_BUILDS_MS));
    if (startsAgain) {
      builds.push([]);
      cameras.clear();
    }
    const { lowest = number, seen = new Set<number>() } = cameras.get(id) ?? {};
    cameras.set(id, { last: number, lastMs: ms, lowest: Math.min(lowest, number), seen: seen.add(number) });
    builds.at(-1)!.push(file);
  }
  return builds;
}
