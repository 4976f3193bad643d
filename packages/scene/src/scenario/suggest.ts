import editDistance from "damerau-levenshtein";

import { toHalfWidth } from "../text.ts";

/** A name without its letter case and separators, so that `Short_Feed` is `short-feed`. */
export function normaliseName(name: string): string {
  return toHalfWidth(name)
    .toLowerCase()
    .replaceAll(/[\s_-]/g, "");
}

/** The end of a message about a name that is not known: the one that was probably meant, or else all of them. */
export function suggest(name: string, known: readonly string[]): string {
  const typed = normaliseName(name).slice(0, 64);
  const [best, second] = known
    .map((candidate) => {
      const folded = normaliseName(candidate);
      // Leaving out the unit is as likely a slip as one wrong letter.
      const cut = typed.length > 2 && folded.startsWith(typed);
      return { candidate, edits: cut ? 1 : editDistance(typed, folded).steps };
    })
    .sort((a, b) => a.edits - b.edits);
  return typed.length > 1 && best?.edits <= Math.max(1, typed.length / 3) && best.edits !== second?.edits
    ? `did you mean "${best.candidate}"?`
    : `use one of ${known.join(", ")}`;
}
