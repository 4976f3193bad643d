import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { InputError, number } from "@bedtwin/scene";
import { unzipSync } from "fflate";

const MOST = { files: 20_000, mb: 2000 };

export function isZip(path: string): boolean {
  return /\.zip$/i.test(path);
}

/** Has each zip among these paths as a folder while `use` runs. Its errors and notes name the zip, not that folder. */
export async function whileUnzipped<T>(
  paths: readonly (string | undefined)[],
  note: (text: string) => void,
  use: (paths: (string | undefined)[], note: (text: string) => void) => Promise<T>,
): Promise<T> {
  const folders = new Map<string, string>();
  const asGiven = (text: string): string =>
    [...folders].reduce((said, [zip, folder]) => said.replaceAll(folder, () => zip), text);
  try {
    for (const path of paths) {
      if (path === undefined || !isZip(path) || folders.has(path)) continue;
      folders.set(path, await mkdtemp(join(tmpdir(), "bedtwin-labels-")));
      await unzip(path, folders.get(path)!);
    }
    return await use(
      paths.map((path) => folders.get(path!) ?? path),
      (text) => note(asGiven(text)),
    );
  } catch (error) {
    if (error instanceof InputError) error.message = asGiven(error.message);
    throw error;
  } finally {
    for (const folder of folders.values()) await rm(folder, { recursive: true, force: true });
  }
}

async function unzip(path: string, folder: string): Promise<void> {
  let [files, bytes] = [0, 0];
  const stepsOf = (name: string): string[] => name.split(/[/\\]/).filter((step) => step !== ".");
  try {
    const entries = unzipSync(await readFile(path), {
      filter({ name, originalSize }) {
        if (++files > MOST.files || (bytes += originalSize) > MOST.mb * 1e6) {
          const limit = `${number(MOST.files)} files or ${number(MOST.mb)} MB`;
          throw new InputError(
            "too-large",
            `${path} holds more than ${limit}. Unpack it, and give the folder.`,
          );
        }
        // That leaves out folders, hidden files, and any path that leads out of the zip.
        return stepsOf(name).every((step) => step !== "" && !step.startsWith("."));
      },
    });
    for (const [name, content] of Object.entries(entries)) {
      const file = join(folder, ...stepsOf(name));
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, content);
    }
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    const { syscall, code } = cause as NodeJS.ErrnoException;
    const why = syscall ? code : "it is cut short, or is not a zip";
    throw new InputError("bad-zip", `Cannot unpack ${path} (${why}). Check the path, or export it again.`, {
      cause,
    });
  }
}
