/** Every command takes this flag. */
export interface JsonFlag {
  json?: boolean;
}

/** Prints a command's result on stdout: one JSON document with `--json`, and text without. */
export function report<T>(flags: JsonFlag, result: T, asText: (result: T) => string): void {
  process.stdout.write(`${flags.json ? JSON.stringify(result) : withoutControlCharacters(asText(result))}\n`);
}

/** Progress and notes go to stderr, which leaves stdout to the result. */
export function log(line: string): void {
  process.stderr.write(`${withoutControlCharacters(line)}\n`);
}

/** Any message may quote names from files or other programs, so control characters in them are replaced. */
function withoutControlCharacters(text: string): string {
  return text.replaceAll(/[^\P{Cc}\n]/gu, " ");
}
