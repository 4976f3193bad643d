import { existsSync, statSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, parse } from "node:path";
import { InputError } from "./errors.ts";

/** Refuses, before any work is done, to write where a folder is, or where a file is unless `force` is set. */
export function checkOutputs(paths: readonly string[], force: boolean): void {
  for (const path of paths) {
    const exists = existsSync(path);
    if (/(^|[/\\])$/.test(path) || (exists && statSync(path).isDirectory())) {
      throw new InputError("bad-output", `"${path}" is not a file's name. Name a file to write.`);
    }
    if (exists && !force) {
      throw new InputError(
        "output-exists",
        `${path} exists. Choose another name, or replace it with --force.`,
      );
    }
  }
}

/** Writes a file, whole or in pieces, and any folders above it. */
export async function writeOutput(
  path: string,
  content: Iterable<string> | Uint8Array,
  force: boolean,
): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content, { flag: force ? "w" : "wx" });
  } catch (cause) {
    const why = (cause as NodeJS.ErrnoException).code;
    throw new InputError("bad-output", `Cannot write ${path} (${why}). Choose another place.`, { cause });
  }
}

/** A YAML or JSON file that is yet to be written, and the picture beside it. */
export interface DocumentOutput {
  /** The file's name without its extension. */
  name: string;
  format: "yaml" | "json";
  picture: string;
  write(text: string, png: Uint8Array): Promise<void>;
}

/** Checks both places before any work is done. The picture is `NAME.SUFFIX.png`. */
export function checkDocumentOutput(
  file: string,
  force: boolean,
  { what, example, pictureSuffix }: Record<"what" | "example" | "pictureSuffix", string>,
): DocumentOutput {
  const { dir, name, ext } = parse(file);
  if (/^\.(png|jpe?g|tiff?)$/i.test(ext)) {
    throw new InputError("bad-output", `"${file}" cannot be ${what}. Name a file such as ${example}.`);
  }
  const picture = join(dir, `${name}.${pictureSuffix}.png`);
  checkOutputs([file, picture], force);
  return {
    name,
    format: ext.toLowerCase() === ".json" ? "json" : "yaml",
    picture,
    async write(text, png) {
      await writeOutput(file, text, force);
      await writeOutput(picture, png, force);
    },
  };
}
