import { posix } from "node:path";
import { heightUmOf, type Phase, seriesOf } from "@bedtwin/scene";

/** What one file's path says, before it is compared with its neighbours'. */
export interface Clues {
  /** The folders that tell its job from others, and any job in its name. */
  job: string[];
  /** The folder in which its job's references would lie. */
  home: string;
  phase?: Phase;
  /** The phase that such a name has unless the user says otherwise. */
  usualPhase?: Phase;
  lamp?: number;
  attempt?: number;
  /** Names that differ only in their numbers share this. */
  series: string;
  /** The layer is one of the numbers in this, unless a height is given. */
  stem: string;
  heightUm?: number;
}

const PHASE_WORD =
  /(?:(before|pre)|after|post)?[-_ ]?(?:(recoat|spread|coating|beschicht)|expos|melt|fusion|fused|scan|belicht)(?:ed|ing|ure|ung)?/gi;
const LAMP = /[-_ ]?(?:lamp|light|(?<![a-z])led)[-_ ]?(\d{1,2})(?!\d)/i;
const ATTEMPT = /[-_ ]?attempt[-_ ]?(\d{1,2})(?!\d)/i;
/** Folders with such names hold a job's frames, and are not jobs themselves. */
const NEUTRAL = /frames?|images?|photos?|pictures?|powder|data|visible|raw|[-_ ]/gi;
const NIST = /^([AB])(\d{4})([a-c])$/;
const EOS_JOB = /^(SI\d+)_\d/i;
const EOS_TOMOGRAPHY = /_(Int|Max)_32F$/i;

/** The phase that the last such word in a text names. What is before one step is after the other. */
export function phaseIn(text: string): Phase | undefined {
  const word = [...text.matchAll(PHASE_WORD)].at(-1);
  if (!word) return undefined;
  const [, before, recoat] = word;
  return Boolean(before) === Boolean(recoat) ? "exposure" : "recoat";
}

/** Whether a folder sorts a job's frames, by phase or lamp or not at all, instead of naming a job. */
export function isSortingFolder(name: string, parent = ""): boolean {
  if (parent === "visible" && /^[01]$/.test(name)) return true;
  return name.replaceAll(PHASE_WORD, "").replace(LAMP, "").replaceAll(NEUTRAL, "") === "";
}

/** What the folders of a path say. The first `outside` of them lead to the watched folder, and so tell no jobs apart. */
export function folderClues(
  folders: readonly string[],
  outside: number,
): Pick<Clues, "job" | "home" | "phase" | "lamp"> {
  const sorts = folders.map((folder, at) => isSortingFolder(folder, folders[at - 1]));
  const firstSorting = sorts.lastIndexOf(false) + 1;
  const sorting = folders.slice(firstSorting).join("/");
  // Peregrine's camera 0 looks after melting, and 1 after spreading.
  const words = sorting.replace(/visible\/0$/, "exposure").replace(/visible\/1$/, "recoat");
  return {
    job: folders.filter((_, at) => at >= outside && !sorts[at]),
    home: folders.slice(outside, firstSorting).join("/"),
    phase: phaseIn(words),
    lamp: numberIn(sorting, LAMP),
  };
}

/** Reads the names that machines are known to write. `above` are the folders that lead to the watched one. */
export function cluesOf(path: string, above: readonly string[]): Clues | undefined {
  const { dir, name } = posix.parse(path);
  if (!/\d/.test(name)) return undefined;
  const folders = folderClues([...above, ...dir.split("/").filter(Boolean)], above.length);
  const nist = NIST.exec(name);
  if (nist) {
    const phase = nist[1] === "A" ? "recoat" : "exposure";
    return { ...folders, phase, lamp: "abc".indexOf(nist[3]) + 1, series: "nist", stem: nist[2] };
  }
  const stem = name.replace(LAMP, "").replace(ATTEMPT, "");
  const heightUm = heightUmOf(stem);
  return {
    job: [...folders.job, ...(EOS_JOB.exec(name)?.slice(1) ?? [])],
    home: folders.home,
    phase: phaseIn(name) ?? folders.phase,
    usualPhase:
      (heightUm !== undefined && EOS_JOB.test(name)) || EOS_TOMOGRAPHY.test(name) ? "exposure" : undefined,
    lamp: numberIn(name, LAMP) ?? folders.lamp,
    attempt: numberIn(name, ATTEMPT),
    series: seriesOf(stem),
    stem,
    heightUm,
  };
}

function numberIn(text: string, after: RegExp): number | undefined {
  const found = after.exec(text);
  return found ? Number(found[1]) : undefined;
}
