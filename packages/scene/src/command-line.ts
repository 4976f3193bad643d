import { join } from "shlex";

/** A `bedtwin` command for the user to copy into a shell. */
export function commandLine(...words: (string | number)[]): string {
  const texts = ["bedtwin", ...words].map(String);
  // Windows takes either slash, and a backslash would need quotes that its shell does not know.
  return join(process.platform === "win32" ? texts.map((text) => text.replaceAll("\\", "/")) : texts);
}
