import { narrow } from "../text.ts";

/** A name without its letter case and separators, so that `Short_Feed` is `short-feed`. */
export function fold(name: string): string {
  return narrow(name)
    .toLowerCase()
    .replaceAll(/[\s_-]/g, "");
}

/** The end of a message about a name that is not known: the one that was probably meant, or else all of them. */
export function suggest(name: string, known: readonly string[]): string {
  const typed = fold(name).slice(0, 64);
  const [best, second] = known
    .map((candidate) => {
      const folded = fold(candidate);
      // Leaving out the unit is as likely a slip as one wrong letter.
      const cut = typed.length > 2 && folded.startsWith(typed);
      return { candidate, edits: cut ? 1 : editDistance(typed, folded) };
    })
    .sort((a, b) => a.edits - b.edits);
  return typed.length > 1 && best?.edits <= Math.max(1, typed.length / 3) && best.edits !== second?.edits
    ? `did you mean "${best.candidate}"?`
    : `use one of ${known.join(", ")}`;
}

/** How many letters must be added, dropped, changed or swapped with a neighbour. */
function editDistance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      row[j] = Math.min(
        row[j - 1] + 1,
        rows[i - 1][j] + 1,
        rows[i - 1][j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1),
        swapped ? rows[i - 2][j - 2] + 1 : Infinity,
      );
    }
    rows.push(row);
  }
  return rows[a.length][b.length];
}
