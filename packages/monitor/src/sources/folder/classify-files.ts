import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { sortNaturally } from "@bedtwin/scene";
import type { FrameSettings } from "../settings.ts";
import { type ParsedPath, parsePath, isSortingFolder, isTomography } from "./parse-path.ts";
import { groupBy, type NamedFrame, type NameReading, readNames } from "./read-names.ts";
import { compilePattern } from "./name-pattern.ts";
import { type NamedFile, splitBuilds, splitSeries } from "./series.ts";

/** The frames of one job, as far as their names tell. */
export interface NamedJob extends NameReading {
  /** Tells it from the folder's other jobs. */
  key: string;
  name: string;
  /** The folder in which its references would lie. */
  home: string;
  /** What each name means, including names that have been judged and have since gone. */
  byName: Map<string, NamedFrame>;
}

type Judged = ReadonlyMap<string, { layer: number }>;

/** Works out which job, layer, phase and lamp each file of a folder shows. */
export class FileClassifier {
  readonly #above: string[];
  readonly #settings: FrameSettings;
  readonly #read: (path: string, above: readonly string[]) => ParsedPath | undefined;
  readonly #isFinished: boolean;
  /** A folder is read again and again, so whatever still holds is kept from the time before. */
  #files = new Map<string, NamedFile | undefined>();
  #groups = new Map<string, { names: string[][]; jobs: NamedJob[] }>();

  /** In a folder that is finished, pictures that form no series are frames too. */
  constructor(folder: string, settings: FrameSettings, isFinished = true) {
    this.#above = folder.split(/[/\\]/).filter(Boolean);
    this.#settings = settings;
    this.#read = settings.pattern === undefined ? parsePath : compilePattern(settings.pattern);
    this.#isFinished = isFinished;
  }

  /** Jobs come in the order of their names, and then of their times. */
  jobs(present: Iterable<string>, judged: Judged = new Map()): NamedJob[] {
    const here = new Set(present);
    const [knownFiles, knownGroups] = [this.#files, this.#groups];
    [this.#files, this.#groups] = [new Map(), new Map()];
    for (const name of new Set([...here, ...judged.keys()]))
      this.#files.set(name, knownFiles.has(name) ? knownFiles.get(name) : this.#fileOf(name));
    const all = [...this.#files.values()].filter((file) => file !== undefined);
    const numbered = all.filter(({ stem, heightUm }) => heightUm !== undefined || /\d/.test(stem));
    const files = numbered.length === 0 && this.#isFinished ? all : numbered;

    const groups = new Map(groupBy(files, keyOf).map((group) => [keyOf(group[0]), group]));
    const jobs = sortNaturally(groups.keys()).flatMap((key) => {
      const group = groups.get(key)!;
      const names = [true, false].map((isHere) =>
        group.flatMap(({ name }) => (here.has(name) === isHere ? name : [])),
      );
      const known = knownGroups.get(key);
      const its =
        known && isDeepStrictEqual(known.names, names) ? known.jobs : this.#jobsIn(group, here, judged);
      this.#groups.set(key, { names, jobs: its });
      return its;
    });
    return jobs.filter(({ frames }) => frames.length > 0);
  }

  #fileOf(name: string): NamedFile | undefined {
    const parsed = isTomography(name) ? undefined : this.#read(name, this.#above);
    return parsed && { ...parsed, name };
  }

  #jobsIn(group: NamedFile[], here: Set<string>, judged: Judged): NamedJob[] {
    const files = sortNaturally(group.map(({ name }) => name)).map((name) => this.#files.get(name)!);
    const isUnalike =
      new Set(files.map(({ series }) => series)).size === files.length &&
      files.every(({ phase }) => phase === files[0].phase);
    const series = this.#isFinished && isUnalike ? [files] : splitSeries(files, (name) => judged.has(name));
    const folderName =
      files[0].job.at(-1) ??
      this.#above.findLast((each, at) => !isSortingFolder(each, this.#above[at - 1])) ??
      "build";
    return series.flatMap((some) =>
      splitBuilds(some).map((build, at): NamedJob => {
        const prefix =
          series.length > 1 ? /^\D*?(?=[-_ ]*\d|$)/.exec(posix.parse(build[0].name).name)![0] : "";
        const suffix = [prefix, at > 0 ? `(${at + 1})` : ""].filter(Boolean);
        const reading = readNames(build, this.#settings, judged);
        return {
          ...reading,
          key: [keyOf(build[0]), ...suffix].join(" ").trim(),
          name: [folderName, ...suffix].join(" "),
          home: build[0].home,
          frames: reading.frames.filter(({ name }) => here.has(name)),
          byName: new Map(reading.frames.map((frame) => [frame.name, frame])),
        };
      }),
    );
  }
}

function keyOf({ job }: NamedFile): string {
  return job.join("/");
}
