import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join, posix } from "node:path";
import { InputError } from "../errors.ts";
import { checkLimit } from "../geometry/limits.ts";
import { readDocument } from "./document.ts";
import { normaliseName } from "./suggest.ts";

/** What file managers add to a folder, such as `__MACOSX/` and `.DS_Store`. It also matches `..`. */
const HIDDEN = /(^|\/)(\.|__MACOSX\/)/;

export interface UnpackedZip {
  /** Where its files now lie. */
  folder: string;
  /** The path of the one scenario among them. */
  scenario: string;
  /** The file that a path in that scenario means, if the zip has it: at that path, or else the only one of that name. */
  find(typed: string): string | undefined;
}

/** Unpacks into the user's cache, where the files stay, because a stored build is redrawn from its parts. */
export async function unpackScenarioZip(path: string): Promise<UnpackedZip> {
  const refusal = (problem: string): InputError =>
    new InputError("bad-zip", `Cannot read ${path}: ${problem}`);
  const { digest, entries } = await readZip(path).catch((error: NodeJS.ErrnoException) => {
    if (error instanceof InputError) throw refusal(error.message);
    throw refusal(error.syscall ? `${error.code}.` : "it is cut short, or is not a zip. Save it again.");
  });
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
  const folder = join(cache, "bedtwin", "scenarios", digest);
  const files = [...entries.keys()].map((name) => join(folder, name));
  await writeMissing(folder, entries).catch(({ code }) => {
    throw refusal(`it cannot be unpacked into ${cache} (${code}). Set XDG_CACHE_HOME to another folder.`);
  });

  const scenarios = await scenariosAmong(files);
  if (scenarios.length === 0)
    throw refusal("it holds no scenario, which is a YAML or JSON file with `parts`.");
  if (scenarios.length > 1)
    throw refusal(`it holds ${scenarios.length} scenarios. Unpack it, and choose one of them.`);
  const [scenario] = scenarios;
  const comparable = (file: string): string => file.normalize().toLowerCase();
  const find = (typed: string): string | undefined => {
    const beside = join(dirname(scenario), typed);
    const namesakes = files.filter((file) => comparable(basename(file)) === comparable(basename(typed)));
    return files.includes(beside) ? beside : namesakes.length === 1 ? namesakes[0] : undefined;
  };
  return { folder, scenario, find };
}

/** The files that are scenarios, and not parts, machine profiles or policies. */
export async function scenariosAmong(paths: string[]): Promise<string[]> {
  const documents = paths.filter((path) => /\.(ya?ml|json)$/i.test(path));
  const hasParts = (data: unknown): boolean =>
    Object.keys(Object(data)).some((key) => normaliseName(key) === "parts");
  // A file that cannot be parsed is counted as a scenario, so that reading it reports the mistake.
  const answers = await Promise.all(documents.map((path) => readDocument(path, hasParts).catch(() => true)));
  return documents.filter((_, at) => answers[at]);
}

async function readZip(path: string): Promise<{ digest: string; entries: Map<string, Uint8Array> }> {
  checkLimit("bytes", (await stat(path)).size);
  const [bytes, { unzipSync }] = await Promise.all([readFile(path), import("fflate")]);
  const plain = (name: string): string => posix.normalize(name.replaceAll("\\", "/"));
  let [count, unpackedBytes] = [0, 0];
  const files = unzipSync(bytes, {
    filter({ name, originalSize }) {
      checkLimit("files in its archive", ++count);
      checkLimit("bytes once unpacked", (unpackedBytes += originalSize));
      return !plain(name).endsWith("/") && !HIDDEN.test(plain(name));
    },
  });
  return {
    digest: createHash("sha256").update(bytes).digest("hex").slice(0, 16),
    entries: new Map(Object.entries(files).map(([name, content]) => [plain(name), content])),
  };
}

async function writeMissing(folder: string, entries: Map<string, Uint8Array>): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  for (const [name, content] of entries) {
    const file = join(folder, name);
    if (existsSync(file)) continue;
    await mkdir(dirname(file), { recursive: true });
    await writeFileAtomic(file, Buffer.from(content.buffer, content.byteOffset, content.length));
  }
}
