/** Every command takes this flag. */
export interface JsonFlag {
  json?: boolean;
}

/** Prints a command's result on stdout: one JSON document with `--json`, and text without. */
export function report<T>(flags: JsonFlag, result: T, asText: (result: T) => string): void {
  process.stdout.write(`${flags.json ? JSON.stringify(result) : inert(asText(result))}\n`);
}

/** Progress and notes go to stderr, which leaves stdout to the result. */
export function log(line: string): void {
  process.stderr.write(`${inert(line)}\n`);
}

/** Names from files and other programs turn up in any message, and must not steer the terminal. */
function inert(text: string): string {
  return text.replaceAll(/[^\P{Cc}\n]/gu, " ");
}
