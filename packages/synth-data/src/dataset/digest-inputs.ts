import { createHash } from "node:crypto";
import { readdir, readFile, stat } from "node:fs/promises";
import { isAbsolute, join } from "node:path";
import type { Recipe } from "./recipe.ts";

/** The fields of a recipe and its scenarios that name a file or a folder. */
const PATH_FIELDS = new Set(["path", "file", "references", "background"]);

/** Of a recipe's scenarios, machines and parts, by content and not by place, so that no resumed run mixes two sets. */
export async function digestInputs({ scenarios, machines, partFiles }: Recipe): Promise<string> {
  const paths: string[] = [];
  const text = JSON.stringify([scenarios, machines, partFiles], (field, value) =>
    // A profile's background that was not found has only its name.
    PATH_FIELDS.has(field) && (field !== "background" || isAbsolute(value)) ? paths.push(value) : value,
  );
  const hash = createHash("sha256").update(text);
  for (const path of paths) {
    const names = (await stat(path)).isDirectory() ? await readdir(path, { recursive: true }) : [""];
    for (const name of names.filter((name) => !name.startsWith(".")).sort()) {
      const file = join(path, name);
      if ((await stat(file)).isFile()) hash.update(name).update(await readFile(file));
    }
  }
  return hash.digest("hex");
}
