// For messages and reports. It imports nothing, so a command may load it before its action runs.

const formats: Intl.NumberFormat[] = [];

/** With commas between thousands, a true minus, and no minus before a zero. */
export function number(value: number, digits = 0): string {
  formats[digits] ??= new Intl.NumberFormat("en", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
  return formats[digits]
    .format(value)
    .replace(/^-(?=[0.]+$)/, "")
    .replace("-", "−");
}

/** "1 body" or "2 bodies". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${number(count)} ${count === 1 ? one : many}`;
}

/** The first few, and how many more there are. */
export function few(items: readonly (string | number)[], most: number): string {
  return items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}

export function byteSize(bytes: number): string {
  return bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
