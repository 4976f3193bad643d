import { InputError } from "@bedtwin/scene";

export function unusable(name: string, why: string): InputError {
  return new InputError(
    "bad-model",
    `Cannot use the model ${name}: ${why}. See docs/model.md for the format.`,
  );
}

export function quoted(names: readonly string[]): string {
  return names.map((name) => JSON.stringify(name)).join(", ") || "none";
}

export function firstLine(error: Error): string {
  return error.message.split("\n")[0].trim();
}
