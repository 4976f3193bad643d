import { posix } from "node:path";
import { heightUmOf, type Phase, seriesOf, timeIn } from "@bedtwin/scene";

/** What one file's path says, before it is compared with its neighbours'. */
export interface ParsedPath {
  /** The folders that tell its job from others, and any job in its name. */
  job: string[];
  /** The folder in which its job's references would lie. */
  home: string;
  phase?: Phase;
  lamp?: number;
  attempt?: number;
  /** Names that differ only in their numbers and their phase share this. */
  series: string;
  /** The layer is one of the numbers in this, unless a height is given. */
  stem: string;
  heightUm?: number;
  /** The date or time in its name. */
  time?: string;
}

const PHASE_WORD =
  /(?<![a-z])(?:(?:(before|pre)|after|post)[-_ ]?)?(?:(recoat|spread|coating|beschicht)|expos|melt|fusion|fused|scann?|belicht)(?:e[dnt]?|ing|ure|ung)?(?![a-z])/gi;
const LAMP = /[-_ ]?(?<![a-z])(?:lamp|light|led)[-_ ]?(\d{1,2})(?!\d)/i;
const ATTEMPT = /[-_ ]?(?<![a-z])attempt[-_ ]?(\d{1,2})(?!\d)/i;
/** Folders with such names hold a job's frames, and are not jobs themselves. */
const NEUTRAL = /frames?|images?|photos?|pictures?|powder|data|visible|raw|[-_ ]/gi;
const NIST = /^([AB])(\d{4})([a-c])$/;
const EOS_JOB = /^(SI\d+)_\d/i;

/** Marks where one word ends and the next begins in a name such as `PowderRecoat`. */
function spaced(text: string): string {
  return text.replaceAll(/(?<=[a-z])(?=[A-Z])/g, "_");
}

/** EOS optical tomography adds up the melt's own light over a layer, so its images show no powder. */
export function isTomography(path: string): boolean {
  return /_(Int|Max)_(32F|16U)\.\w+$/i.test(path);
}

/**
 * The phase that the last such word in a text names. A word for "before recoat" means after exposure, and the reverse.
 */
export function phaseIn(text: string): Phase | undefined {
  const word = [...spaced(text).matchAll(PHASE_WORD)].at(-1);
  if (!word) return undefined;
  const [, before, recoat] = word;
  return Boolean(before) === Boolean(recoat) ? "exposure" : "recoat";
}

/** Whether a folder sorts a job's frames, by phase or lamp or not at all, instead of naming a job. */
export function isSortingFolder(name: string, parent = ""): boolean {
  if (parent === "visible" && /^[01]$/.test(name)) return true;
  return spaced(name).replaceAll(PHASE_WORD, "").replace(LAMP, "").replaceAll(NEUTRAL, "") === "";
}

/** What the folders of a path say. The first `outside` of them lead to the watched folder, and so tell no jobs apart. */
export function parseFolders(
  folders: readonly string[],
  outside: number,
): Pick<ParsedPath, "job" | "home" | "phase" | "lamp"> {
  const sorts = folders.map((folder, at) => isSortingFolder(folder, folders[at - 1]));
  const firstSorting = sorts.lastIndexOf(false) + 1;
  const sorting = folders.slice(firstSorting).join("/");
  // Peregrine's camera 0 looks after melting, and 1 after spreading.
  const words = sorting.replace(/visible\/0$/, "exposure").replace(/visible\/1$/, "recoat");
  return {
    job: folders.filter((_, at) => at >= outside && !sorts[at]),
    home: folders.slice(outside, firstSorting).join("/"),
    phase: phaseIn(words),
    lamp: numberIn(spaced(sorting), LAMP),
  };
}

/** Reads the names that machines are known to write. `above` are the folders that lead to the watched one. */
export function parsePath(path: string, above: readonly string[]): ParsedPath {
  const { dir, name } = posix.parse(path);
  const folders = parseFolders([...above, ...dir.split("/").filter(Boolean)], above.length);
  const nist = NIST.exec(name);
  if (nist) {
    const phase = nist[1] === "A" ? "recoat" : "exposure";
    return { ...folders, phase, lamp: "abc".indexOf(nist[3]) + 1, series: "nist", stem: nist[2] };
  }
  const bare = spaced(name).replace(LAMP, "").replace(ATTEMPT, "");
  // The only number in `lamp_12` is the layer of a part called lamp.
  const isMarked = bare !== spaced(name) && /\d/.test(bare);
  const [stem, marks] = isMarked ? [bare, spaced(name)] : [name, ""];
  const heightUm = heightUmOf(stem);
  const eosJob = EOS_JOB.exec(name)?.slice(1) ?? [];
  // EOS names a job's pictures after exposure by their height.
  const eosPhase = heightUm !== undefined && eosJob.length > 0 ? "exposure" : undefined;
  return {
    job: [...folders.job, ...eosJob],
    home: folders.home,
    phase: phaseIn(name) ?? folders.phase ?? eosPhase,
    lamp: numberIn(marks, LAMP) ?? folders.lamp,
    attempt: numberIn(marks, ATTEMPT),
    series: seriesOf(spaced(stem).replaceAll(PHASE_WORD, "")),
    stem,
    heightUm,
    time: timeIn(name),
  };
}

function numberIn(text: string, after: RegExp): number | undefined {
  const found = after.exec(text);
  return found ? Number(found[1]) : undefined;
}
