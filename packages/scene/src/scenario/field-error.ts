import { InputError } from "../errors.ts";

export type FieldPath = readonly PropertyKey[];

/** A mistake in one field of a document. `readDocument` adds the file and the line. */
export class FieldError extends InputError {
  readonly path: FieldPath;

  constructor(path: FieldPath, problem: string) {
    const field = path
      .map((key) => (typeof key === "number" ? `[${key}]` : `.${clip(String(key))}`))
      .join("");
    super("bad-field", path.length > 0 ? `${field.replace(/^\./, "")}: ${problem}` : problem);
    this.path = path;
  }
}

/** A user's value, short enough for a one-line message. */
export function showValue(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  if (value === null || value === undefined) return "nothing";
  if (typeof value === "object") return "a set of fields";
  return typeof value === "string" ? `"${clip(value)}"` : String(value);
}

function clip(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text).slice(1, -1);
}
