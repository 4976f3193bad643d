import {
  commonDivisor,
  compareMoments,
  layerNumbers,
  layerStepUm,
  layerThicknessUm,
  median,
  type Moment,
  namesItsLayer,
  type Phase,
  PHASES,
} from "@bedtwin/scene";
import { type FrameSettings, missingPhase, type MissingSetting, missingSetting } from "../settings.ts";
import type { NamedFile } from "./series.ts";

export interface NamedFrame extends Moment {
  /** The path within the folder. */
  name: string;
  /** Counts from 1. */
  lamp: number;
  /** From its name, in ISO 8601 with no zone. */
  takenAt?: string;
}

/** What the names of one build's files mean. */
export interface NameReading {
  /** In the order of the build. Further frames of one layer, phase and lamp are further attempts. */
  frames: NamedFrame[];
  phases: Phase[];
  /** 0 if no name mentions a lamp. */
  lampCount: number;
  /** From one photographed layer to the next. */
  layerStep: number;
  /** What the numbers are. */
  counts: "heights" | "from-0" | "from-1";
  /** From the heights in the names. */
  layerUm?: number;
  isPhaseNamed: boolean;
  /** If there are any, `frames` is only a likely reading. */
  missing: MissingSetting[];
}

type Placed = NamedFile & { number: number };

/**
 * A pattern in the file names counts once it has occurred this often, and in this share of the places where it could.
 */
const REGULAR = { times: 3, share: 0.8 };
/** Of the waits before a layer's two frames, one is at least this many times the other. */
const UNEVEN_WAITS = 1.5;
const PAIRS = "recoat-first or exposure-first if so";

/** `judged` gives the layers of the files that have a result. */
export function readNames(
  files: NamedFile[],
  settings: FrameSettings,
  judged: ReadonlyMap<string, { layer: number }>,
): NameReading {
  const heights = files.flatMap(({ heightUm }) => heightUm ?? []);
  const numbers = numbersOf(files, settings.layerUm ?? layerStepUm(heights), judged);
  const isFrom0 = numbers.includes(0) || (settings.countsFrom === 0 && heights.length === 0);
  const placed = files
    .map((file, at): Placed => ({ ...file, number: numbers[at] + Number(isFrom0) }))
    .sort((a, b) => a.number - b.number || compareTimes(a, b) || a.name.length - b.name.length);

  const named = new Set(placed.map(({ phase }) => phase));
  const isPaired = named.size === 1 && /first/.test(settings.numbering ?? "");
  const twins = groupBy(
    placed,
    ({ number, phase, lamp, attempt }) => `${number} ${phase} ${lamp} ${attempt}`,
  );
  const sharesNumbers = placed.some(({ stem }) => namesItsLayer(stem)) || twins.some(isSeveralPhotos);
  const turns = new Map(twins.flatMap((same) => same.map((file, at) => [file, at])));
  const [lampFrom0, attemptFrom0] = [
    files.some(({ lamp }) => lamp === 0),
    files.some(({ attempt }) => attempt === 0),
  ];

  const frames = placed.map((file): NamedFrame => {
    const { name, number, time } = file;
    const isSecond = sharesNumbers ? turns.get(file)! > 0 : number % 2 === 0;
    const layer =
      settings.numbering === "twos" || (isPaired && !sharesNumbers) ? Math.ceil(number / 2) : number;
    return {
      name,
      ...(isPaired
        ? halfOfPair(layer, isSecond, settings)
        : { layer, phase: phaseOf(file, named, settings) }),
      attempt: file.attempt === undefined ? 1 : file.attempt + Number(attemptFrom0),
      lamp: file.lamp === undefined ? 1 : file.lamp + Number(lampFrom0),
      ...(time?.includes("T") && { takenAt: time }),
    };
  });
  numberAttempts(frames);

  const isPhaseNamed = named.size > 1 || (!named.has(undefined) && !settings.phase && !isPaired);
  const missing = named.size > 1 ? [] : questionsOn(placed, twins, settings);
  if (!isPhaseNamed && !isPaired && !settings.phase && missing.length === 0)
    missing.push(missingPhase(placed[0].name));
  return {
    frames: frames.sort((a, b) => compareMoments(a, b) || a.lamp - b.lamp),
    phases: PHASES.filter((phase) => isPaired || frames.some((frame) => frame.phase === phase)),
    lampCount: files.some(({ lamp }) => lamp !== undefined)
      ? new Set(frames.map(({ lamp }) => lamp)).size
      : 0,
    layerStep: stepOf(frames),
    counts: heights.length > 0 ? "heights" : isFrom0 ? "from-0" : "from-1",
    layerUm: layerThicknessUm(heights),
    isPhaseNamed,
    missing,
  };
}

/** Names with no number are counted in order, and those that have been judged keep their place. */
function numbersOf(
  files: NamedFile[],
  layerUm: number,
  judged: ReadonlyMap<string, { layer: number }>,
): number[] {
  const numbers = layerNumbers(files.map(({ stem }) => stem));
  const counts = new Map<string, number>();
  const columnOf = ({ phase, lamp }: NamedFile): string => `${phase} ${lamp}`;
  for (const file of files)
    counts.set(columnOf(file), Math.max(counts.get(columnOf(file)) ?? 0, judged.get(file.name)?.layer ?? 0));
  return files.map((file, at) => {
    if (file.heightUm !== undefined) return Math.round(file.heightUm / layerUm);
    const known = numbers[at] ?? judged.get(file.name)?.layer;
    if (known !== undefined) return known;
    counts.set(columnOf(file), counts.get(columnOf(file))! + 1);
    return counts.get(columnOf(file))!;
  });
}

/** A stated phase beats the names, unless they tell two kinds of frame apart. */
function phaseOf({ phase }: NamedFile, named: Set<Phase | undefined>, settings: FrameSettings): Phase {
  if (named.size === 1) return settings.phase ?? phase ?? "exposure";
  return phase ?? (named.has("recoat") ? "exposure" : "recoat");
}

/** The recoat that follows an exposure belongs to the next layer. */
function halfOfPair(layer: number, isSecond: boolean, { numbering }: FrameSettings): Omit<Moment, "attempt"> {
  if (numbering === "recoat-first") return { layer, phase: isSecond ? "exposure" : "recoat" };
  return isSecond ? { layer: layer + 1, phase: "recoat" } : { layer, phase: "exposure" };
}

function numberAttempts(frames: NamedFrame[]): void {
  for (const same of groupBy(frames, ({ layer, phase, lamp }) => `${layer} ${phase} ${lamp}`)) {
    same.sort((a, b) => a.attempt - b.attempt);
    for (let at = 1; at < same.length; at++)
      same[at].attempt = Math.max(same[at].attempt, same[at - 1].attempt + 1);
  }
}

function stepOf(frames: NamedFrame[]): number {
  const layers = [...new Set(frames.map(({ layer }) => layer))];
  const step = commonDivisor(layers.map((layer) => layer - layers[0]));
  return layers.length >= REGULAR.times || step === layers[0] ? step : 1;
}

/** Names that show no phase may still be those of two frames a layer. */
function questionsOn(placed: Placed[], twins: Placed[][], settings: FrameSettings): MissingSetting[] {
  if (settings.numbering) return [];
  const repeated = twins.filter(isSeveralPhotos);
  const isOften = repeated.length >= REGULAR.times && repeated.length >= REGULAR.share * (twins.length - 1);
  if (isOften && !placed[0].phase) {
    const [first, second] = repeated[0];
    const both = `${first.name} and ${second.name} share a number`;
    return first.time === second.time
      ? [missingSetting("pattern", `${both}: which part of a name is the {job}, {layer}, {phase} or {lamp}`)]
      : [missingSetting("numbering", `${both}, and may be a layer's two phases: ${PAIRS}, else layers`)];
  }
  if (placed[0].phase || !waitsAlternate(placed)) return [];
  return [
    missingSetting("numbering", `the times in the names suggest two frames a layer: ${PAIRS}, else layers`),
  ];
}

/** Tells separate photos of one moment from copies of one file. A copy has the same time and a longer name. */
function isSeveralPhotos([first, second]: Placed[]): boolean {
  return second !== undefined && (first.time !== second.time || first.name.length === second.name.length);
}

/** Whether the wait before each odd number differs steadily from that before each even one. */
function waitsAlternate(placed: Placed[]): boolean {
  const msOf = new Map(placed.map(({ number, time }) => [number, Date.parse(time ?? "")]));
  const waitBefore = (number: number): number => msOf.get(number)! - msOf.get(number - 1)!;
  const ratios = [...msOf.keys()]
    .map((number) => Math.log(waitBefore(number) / waitBefore(number - 1)) * (number % 2 === 0 ? 1 : -1))
    .filter((ratio) => Number.isFinite(ratio));
  if (ratios.length < REGULAR.times - 1) return false;
  const usual = median(ratios);
  const agreeing = ratios.filter((ratio) => ratio * usual > 0).length;
  return Math.abs(usual) >= Math.log(UNEVEN_WAITS) && agreeing >= REGULAR.share * ratios.length;
}

function compareTimes({ time: a = "" }: NamedFile, { time: b = "" }: NamedFile): number {
  return Number(a > b) - Number(a < b);
}

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(item);
  }
  return [...groups.values()];
}
