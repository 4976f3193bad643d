import { isDeepStrictEqual } from "node:util";
import {
  compareMoments,
  layerNumbers,
  layerStepUm,
  type Moment,
  type Phase,
  PHASES,
  sortNaturally,
} from "@bedtwin/scene";
import { type Clues, cluesOf, isSortingFolder } from "./clues.ts";
import { compilePattern } from "./pattern.ts";
import type { FolderSettings } from "./settings.ts";

export interface NamedFrame extends Moment {
  /** The path within the watched folder. */
  name: string;
  /** Counts from 1. */
  lamp: number;
}

/** The frames of one job, as far as their names tell. */
export interface NamedJob {
  /** Tells it from the folder's other jobs. */
  key: string;
  name: string;
  home: string;
  /** In the order of the build; of those for one moment and lamp, the one with the shortest name first. */
  frames: NamedFrame[];
  /** What each name means, including names that have been judged and have since gone. */
  byName: Map<string, NamedFrame>;
  phases: Phase[];
  /** 0 if no name mentions a lamp. */
  lampCount: number;
  layerUm?: number;
  /** A frame whose phase nothing tells. */
  unphased?: string;
}

type Named = Clues & { name: string; phase: Phase; isTold: boolean; isGuess: boolean };

/** Works out which job, layer, phase and lamp each file of a folder shows. */
export class Naming {
  readonly #above: string[];
  readonly #settings: FolderSettings;
  readonly #read: typeof cluesOf;
  #clues = new Map<string, Clues | undefined>();
  #jobs = new Map<string, { names: string[][]; job: NamedJob }>();

  constructor(folder: string, settings: FolderSettings) {
    this.#above = folder.split(/[/\\]/).filter(Boolean);
    this.#settings = settings;
    this.#read = settings.pattern === undefined ? cluesOf : compilePattern(settings.pattern);
  }

  /** Jobs come in the order of their names. `judged` gives the layers of the files that have a result. */
  jobs(present: Iterable<string>, judged: ReadonlyMap<string, { layer: number }>): NamedJob[] {
    const here = new Set(present);
    // A folder is read again and again, so whatever still holds is kept from the time before.
    const [knownClues, knownJobs] = [this.#clues, this.#jobs];
    [this.#clues, this.#jobs] = [new Map(), new Map()];
    const groups = new Map<string, [here: string[], gone: string[]]>();
    for (const name of new Set([...here, ...judged.keys()])) {
      const clues = knownClues.has(name) ? knownClues.get(name) : this.#read(name, this.#above);
      this.#clues.set(name, clues);
      const key = clues?.job.join("/");
      if (key === undefined) continue;
      if (!groups.has(key)) groups.set(key, [[], []]);
      groups.get(key)![here.has(name) ? 0 : 1].push(name);
    }
    return sortNaturally(groups.keys()).flatMap((key) => {
      const [names, known] = [groups.get(key)!, knownJobs.get(key)];
      if (names[0].length === 0) return [];
      const job =
        known && isDeepStrictEqual(known.names, names) ? known.job : this.#job(key, ...names, judged);
      this.#jobs.set(key, { names, job });
      return job;
    });
  }

  #job(
    key: string,
    here: string[],
    gone: string[],
    judged: ReadonlyMap<string, { layer: number }>,
  ): NamedJob {
    const { phase: given } = this.#settings;
    const isHere = new Set(here);
    const all = sortNaturally([...here, ...gone]).map((name): Named => {
      const clues = this.#clues.get(name)!;
      const phase = clues.phase ?? given ?? clues.usualPhase;
      return {
        ...clues,
        name,
        phase: phase ?? "exposure",
        isTold: clues.phase !== undefined,
        isGuess: !phase,
      };
    });
    const kept = mainSeries(all, isHere, judged);
    const heights = kept.flatMap(({ heightUm }) => heightUm ?? []);
    const layerUm = this.#settings.layerUm ?? (heights.length > 0 ? layerStepUm(heights) : undefined);
    const layers = layersOf(kept, layerUm, judged);
    const from1 = (values: (number | undefined)[]): number[] => {
      const shift = values.includes(0) ? 1 : 0;
      return values.map((value) => (value === undefined ? 1 : value + shift));
    };
    const [layer, lamp, attempt] = [
      layers,
      kept.map((each) => each.lamp),
      kept.map((each) => each.attempt),
    ].map(from1);
    const named = kept.map(({ name, phase }, at) => ({
      name,
      phase,
      layer: layer[at],
      lamp: lamp[at],
      attempt: attempt[at],
    }));
    const [first] = kept;
    return {
      key,
      name:
        first.job.at(-1) ??
        this.#settings.plan?.name ??
        this.#above.findLast((each, at) => !isSortingFolder(each, this.#above[at - 1])) ??
        "build",
      home: first.home,
      frames: named
        .filter(({ name }) => isHere.has(name))
        .sort((a, b) => compareMoments(a, b) || a.lamp - b.lamp || a.name.length - b.name.length),
      byName: new Map(named.map((frame) => [frame.name, frame])),
      phases: PHASES.filter((phase) => kept.some((each) => each.phase === phase)),
      lampCount: kept.some((each) => each.lamp !== undefined) ? new Set(lamp).size : 0,
      layerUm,
      unphased: kept.find(({ isGuess }) => isGuess)?.name,
    };
  }
}

/**
 * The series with the most files; of equals, one that has been judged. The largest series of the other
 * phase joins it. The rest are strays.
 */
function mainSeries(all: Named[], isHere: Set<string>, judged: ReadonlyMap<string, unknown>): Named[] {
  const series = new Map<string, { sample: Named; votes: number }>();
  const idOf = (each: Named): string => `${each.isTold && each.phase} ${each.series}`;
  for (const each of all) {
    if (!series.has(idOf(each))) series.set(idOf(each), { sample: each, votes: 0 });
    if (isHere.has(each.name))
      series.get(idOf(each))!.votes += 1 + Number(judged.has(each.name)) / (all.length + 1);
  }
  const ranked = [...series.values()].sort((a, b) => b.votes - a.votes).map(({ sample }) => sample);
  const [main] = ranked;
  // A machine may mark one phase alone, as in `layer_7` and `layer_7_recoat`.
  const other = ranked.find(
    (each) => each.phase !== main.phase && (each.isTold || each.series === main.series),
  );
  const ids = new Set([main, other ?? main].map(idOf));
  return all.filter((each) => ids.has(idOf(each)));
}

/** Names with no number but a time are counted in order, and those that have been judged keep their place. */
function layersOf(
  kept: Named[],
  layerUm: number | undefined,
  judged: ReadonlyMap<string, { layer: number }>,
): number[] {
  const numbers = layerNumbers(kept.map(({ stem }) => stem));
  const counts = new Map<string, number>();
  const columnOf = ({ phase, lamp }: Named): string => `${phase} ${lamp}`;
  for (const each of kept)
    counts.set(columnOf(each), Math.max(counts.get(columnOf(each)) ?? 0, judged.get(each.name)?.layer ?? 0));
  return kept.map((each, at) => {
    if (each.heightUm !== undefined) return Math.round(each.heightUm / layerUm!);
    const known = numbers[at] ?? judged.get(each.name)?.layer;
    if (known !== undefined) return known;
    counts.set(columnOf(each), counts.get(columnOf(each))! + 1);
    return counts.get(columnOf(each))!;
  });
}
