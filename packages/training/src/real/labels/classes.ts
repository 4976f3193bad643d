import { parseLeniently, few, normaliseName, InputError, readDocument, suggest } from "@bedtwin/scene";
import { CLASSES } from "@bedtwin/synth-data";
import { z } from "zod";

/** `background` is sound, as all that has no label is. Under `ignore`, no defect is demanded or denied. */
export const LABEL_CLASSES = [...CLASSES, "ignore"] as const;
export type LabelClass = (typeof LABEL_CLASSES)[number];

/** By their names, folded. */
export type ClassMap = ReadonlyMap<string, LabelClass>;

const EXAMPLE = "theirs=ours, such as Scratch=streak,Glare=background";

/** Our own names need no entry. */
export async function readClassMap(given: string | Record<string, string> = {}): Promise<ClassMap> {
  const pairs =
    typeof given === "object"
      ? Object.entries(given)
      : /\.(ya?ml|json)$/i.test(given)
        ? await readDocument(given, (data) =>
            Object.entries(parseLeniently(z.record(z.string(), z.string()), data)),
          )
        : pairsIn(given);
  const map = new Map<string, LabelClass>();
  for (const [theirs, typed] of pairs) {
    const ours = LABEL_CLASSES.find((name) => normaliseName(name) === normaliseName(typed));
    if (!ours)
      throw new InputError(
        "bad-classes",
        `"${typed}" is none of our classes; ${suggest(typed, LABEL_CLASSES)}`,
      );
    if ((map.get(normaliseName(theirs)) ?? ours) !== ours)
      throw new InputError("bad-classes", `"${theirs}" is mapped to two classes. Keep one.`);
    map.set(normaliseName(theirs), ours);
  }
  return new Map([...LABEL_CLASSES.map((name) => [normaliseName(name), name] as const), ...map]);
}

/** The pairs of a text such as `Scratch=streak, Glare=background`. */
export function pairsIn(text: string): [theirs: string, ours: string][] {
  const pairs = text.split(/[,;\n]/).filter((pair) => pair.trim() !== "");
  return pairs.map((pair) => {
    const [, theirs, ours] = /^(.+)[=:](.+)$/s.exec(pair.trim()) ?? [];
    if (theirs) return [theirs.trim(), ours.trim()];
    throw new InputError("bad-classes", `Cannot read the class map at "${pair.trim()}". Write ${EXAMPLE}.`);
  });
}

/** Ours for each of these names. It refuses all the unknown ones at once. */
export function classesOf(names: readonly string[], map: ClassMap): Map<string, LabelClass> {
  const unknown = [...new Set(names)].filter((name) => !map.has(normaliseName(name))).sort();
  if (unknown.length === 0) return new Map(names.map((name) => [name, map.get(normaliseName(name))!]));
  const wanted = few(
    unknown.map((name) => `${name}=…`),
    20,
  );
  throw new InputError(
    "unmapped-classes",
    `Say what these classes are, with --classes "${wanted}". Ours are ${LABEL_CLASSES.join(", ")}.`,
  );
}
