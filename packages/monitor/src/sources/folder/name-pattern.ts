import { posix } from "node:path";
import { InputError, type Phase, timeIn } from "@bedtwin/scene";
import { type ParsedPath, parseFolders, phaseIn } from "./parse-path.ts";

const FIELDS: Record<string, string> = {
  layer: "\\d{1,7}",
  heightUm: "\\d{1,7}",
  phase: "[^/]+?",
  lamp: "\\d{1,2}|[a-z]",
  attempt: "\\d{1,2}",
  job: "[^/]+",
};
const EXAMPLE = '"{job}_L{layer}_{phase:pre|post}"';

/** Compiles a user's pattern. It is held against the end of a path, from the start of a name, with or without its extension. */
export function compilePattern(
  pattern: string,
): (path: string, above: readonly string[]) => ParsedPath | undefined {
  const refuse = (problem: string): never => {
    throw new InputError("bad-pattern", `${problem}; write a pattern such as ${EXAMPLE}`);
  };
  const used = new Set<string>();
  let recoatWord: string | undefined;
  const pieces = pattern
    .replaceAll("\\", "/")
    .split(/(\{[^{}]*\}|\*+)/)
    .map((piece) => {
      if (piece.startsWith("*")) return "[^/]*?";
      if (!/^\{.*\}$/.test(piece)) return literal(piece);
      const words = /^\{phase:([^|]+)\|([^|]+)\}$/.exec(piece)?.slice(1);
      const field = words ? "phase" : piece.slice(1, -1);
      if (!Object.hasOwn(FIELDS, field))
        refuse(`${piece} is not one of {${Object.keys(FIELDS).join("}, {")}}`);
      if (used.has(field)) refuse(`{${field}} is there twice`);
      used.add(field);
      recoatWord ??= words?.[0].toLowerCase();
      return `(?<${field}>${words?.map(literal).join("|") ?? FIELDS[field]})`;
    });
  if (used.has("layer") === used.has("heightUm")) refuse("it needs either {layer} or {heightUm}");
  const expression = new RegExp(`^(?<lead>(?:.*/)?)${pieces.join("")}(?:\\.(?:png|jpe?g|tiff?|bmp))?$`, "i");
  const phaseOf = (word: string): Phase | undefined => {
    if (recoatWord === undefined) return phaseIn(word);
    return word.toLowerCase() === recoatWord ? "recoat" : "exposure";
  };

  return (path, above) => {
    const { lead, job, layer, heightUm, phase: word, lamp, attempt } = expression.exec(path)?.groups ?? {};
    if (lead === undefined) return undefined;
    const phase = word === undefined ? undefined : phaseOf(word);
    if (word !== undefined && !phase) return undefined;
    const folders = parseFolders([...above, ...lead.split("/").filter(Boolean)], above.length);
    return {
      ...folders,
      job: [...folders.job, ...(job ? [job] : [])],
      home: posix.join(folders.home, pattern.startsWith("{job}/") ? job : ""),
      phase: phase ?? folders.phase,
      lamp:
        lamp === undefined ? folders.lamp : /\d/.test(lamp) ? Number(lamp) : Number.parseInt(lamp, 36) - 9,
      attempt: attempt === undefined ? undefined : Number(attempt),
      series: "",
      stem: layer ?? "",
      heightUm: heightUm === undefined ? undefined : Number(heightUm),
      time: timeIn(posix.basename(path)),
    };
  };
}

function literal(text: string): string {
  return text.replaceAll(/[$()*+.?[\\\]^{|}]/g, "\\$&");
}
