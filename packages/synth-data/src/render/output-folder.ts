import { mkdir, readdir, readFile, rm, rmdir, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { InputError } from "@bedtwin/scene";
import { z } from "zod";

const MANIFEST = "render.json";
const MAKER = "bedtwin render";

/** No file of a render lies in more folders than this. */
const DEPTH = 3;

const manifestSchema = z.object({ madeBy: z.literal(MAKER), files: z.array(z.string()) });

/** A folder that is new, empty, or just as an earlier render left it. Its manifest lists every file. */
export class OutputFolder {
  readonly path: string;
  readonly #earlier: string[];

  private constructor(path: string, earlier: string[]) {
    this.path = path;
    this.#earlier = earlier;
  }

  /** Checks the folder, and changes nothing. */
  static async claim(path: string): Promise<OutputFolder> {
    const manifest = await readFile(join(path, MANIFEST), "utf8")
      .then((text) => manifestSchema.parse(JSON.parse(text)))
      .catch(() => undefined);
    // Without a manifest any entry is enough to refuse, so a home folder given by mistake is not searched.
    const files = await filesIn(path, manifest ? DEPTH : 0);
    const listed = new Set(manifest && [MANIFEST, ...manifest.files]);
    const finishedMs = manifest ? (await stat(join(path, MANIFEST))).mtimeMs : 0;
    for (const file of files) {
      if (listed.has(file) && (await stat(join(path, file))).mtimeMs <= finishedMs) continue;
      const problem = listed.has(file)
        ? "has changed since it was rendered"
        : "is not part of an earlier render";
      throw new InputError("folder-taken", `${join(path, file)} ${problem}; name a new or empty folder`);
    }
    return new OutputFolder(path, files);
  }

  /** Removes the earlier render. */
  async clear(): Promise<void> {
    for (const file of this.#earlier) await rm(join(this.path, file));
    const folders = this.#earlier.flatMap((file) =>
      file
        .split("/")
        .slice(0, -1)
        .map((_, depth, names) => join(this.path, ...names.slice(0, depth + 1))),
    );
    // One that still holds hidden files stays.
    for (const folder of [...new Set(folders)].toSorted().toReversed()) await rmdir(folder).catch(() => {});
  }

  async write(file: string, content: Uint8Array | string): Promise<void> {
    const path = join(this.path, file);
    try {
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, content, { flag: "wx" });
    } catch (cause) {
      const { code } = cause as NodeJS.ErrnoException;
      throw new InputError("bad-folder", `${path} cannot be written (${code}); name another folder`, {
        cause,
      });
    }
  }

  async finish(description: object): Promise<void> {
    const manifest = { madeBy: MAKER, ...description, files: await filesIn(this.path, DEPTH) };
    await this.write(MANIFEST, `${JSON.stringify(manifest, null, 1)}\n`);
  }
}

/** Paths within the folder, with forward slashes. File managers leave hidden files, which do not count. */
async function filesIn(folder: string, depth: number): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((cause: NodeJS.ErrnoException) => {
    if (cause.code === "ENOENT") return [];
    const problem = cause.code === "ENOTDIR" ? "is a file" : `cannot be read (${cause.code})`;
    throw new InputError("bad-folder", `${folder} ${problem}; name a new or empty folder`, { cause });
  });
  const files: string[] = [];
  for (const entry of entries.filter(({ name }) => !name.startsWith("."))) {
    const inner = entry.isDirectory() && depth > 0 && (await filesIn(join(folder, entry.name), depth - 1));
    files.push(...(inner ? inner.map((file) => `${entry.name}/${file}`) : [entry.name]));
  }
  return files.toSorted();
}
