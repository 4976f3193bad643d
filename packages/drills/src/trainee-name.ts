import { InputError } from "@bedtwin/scene";

const MAX_LENGTH = 60;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
/** Some scripts need these between their letters. */
const JOINERS = ["\u200C", "\u200D"];

/** A name without stray spaces and invisible characters. One that would not show in the class's table is refused. */
export function checkedName(typed: string): string {
  const name = tidy(typed.replaceAll(INVISIBLE, (found) => (JOINERS.includes(found) ? found : "")));
  if (/[\p{L}\p{N}]/u.test(name) && name.length <= MAX_LENGTH) return name;
  throw new InputError(
    "bad-name",
    `Give a name with a letter or a digit, in at most ${MAX_LENGTH} characters.`,
  );
}

/** The same for every way of typing one name. */
export function nameKey(name: string): string {
  return tidy(name.replaceAll(INVISIBLE, "")).toLowerCase();
}

function tidy(name: string): string {
  return name
    .normalize("NFC")
    .replaceAll(/[\s\p{Cc}]+/gu, " ")
    .trim();
}
