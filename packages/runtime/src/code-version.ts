import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import manifest from "../../../package.json" with { type: "json" };

let version: string | undefined;

/** Such as `0.1.0+3fa2c4d1`. A clone's code changes while its release number stands, so a digest of the code follows. */
export function codeVersion(): string {
  return (version ??= `${manifest.version}+${digestOfCode()}`);
}

/** It depends on no path, so shards from other machines and systems agree. */
function digestOfCode(): string {
  const files = codeFolders().flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)),
  );
  const code = files.filter((file) => /(?<!\.d)\.[jt]s$/.test(file));
  return digestOf(
    code
      .map((file) => digestOf(readFileSync(file)))
      .sort()
      .join(),
  ).slice(0, 8);
}

export function digestOf(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** This file runs as source, or else in one of dist's chunks. */
function codeFolders(): string[] {
  const here = fileURLToPath(import.meta.url);
  if (!here.endsWith(".ts")) return [join(here, "../..")];
  const packages = join(here, "../../..");
  return readdirSync(packages)
    .map((name) => join(packages, name, "src"))
    .filter(existsSync);
}
