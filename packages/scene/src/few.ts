/** The first few, and how many more there are. */
export function few(items: readonly (string | number)[], most: number): string {
  return items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}
