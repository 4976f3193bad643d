import { basename } from "node:path";
import { InputError, isGeometryFile, readModel, scenariosAmong } from "@bedtwin/scene";
import type { Draft, Drop, DropOutcome } from "./api.ts";
import { filesOf, openDraft } from "./drafts.ts";
import { hasSameFileName, MissingUploadError, type Uploads } from "./uploads.ts";

/**
 * Part files join the plate. A scenario replaces the job as soon as all the files that it names have come, whether
 * before it, with it or after it. A file that cannot be read changes nothing.
 */
export async function takeDrop(uploads: Uploads, drop: Drop): Promise<DropOutcome> {
  const { dropped, earlier, waiting } = drop;
  const source = (await scenarioAmong(uploads, dropped)) ?? waiting;
  if (source === undefined) return { parts: await withParts(uploads, drop) };
  try {
    return {
      replacement: await openDraft(uploads, source, [...dropped, ...filesOf(drop.parts), ...earlier]),
    };
  } catch (error) {
    if (!(error instanceof MissingUploadError) || !uploads.has(source)) throw error;
    return { waiting: { source, needs: error.file } };
  }
}

async function scenarioAmong(uploads: Uploads, keys: string[]): Promise<string | undefined> {
  const paths = keys.map((key) => uploads.locate(key));
  const documents = await scenariosAmong(paths);
  const scenarios = keys.filter((key, at) => /\.zip$/i.test(key) || documents.includes(paths[at]));
  if (scenarios.length > 1) throw new InputError("several-scenarios", "Drop one scenario at a time.");
  return scenarios[0];
}

/** A file that a part has lost, as when the viewer is given another store, goes back to that part. */
async function withParts(uploads: Uploads, { parts, lost, dropped: keys }: Drop): Promise<Draft["parts"]> {
  for (const key of keys) {
    await checkIsPart(uploads.locate(key)).catch((error: Error) => {
      if (keys.length > 1) error.message += ` None of the ${keys.length} files was added.`;
      throw error;
    });
  }
  const mended = parts.map((part) =>
    "file" in part && lost.includes(part.file)
      ? { ...part, file: keys.find((key) => hasSameFileName(key, part.file)) ?? part.file }
      : part,
  );
  const added = keys.filter((key) => !lost.some((file) => hasSameFileName(key, file)));
  if (added.length === 0) return mended;
  const firstId = Math.max(0, ...parts.map(({ id = 0 }) => id)) + 1;
  const fresh = await openDraft(uploads, { parts: added.map((file, at) => ({ file, id: firstId + at })) });
  return [...mended, ...fresh.parts];
}

async function checkIsPart(path: string): Promise<void> {
  if (isGeometryFile(path)) return void (await readModel(path));
  const advice = "Drop an STL, 3MF, OBJ, STEP, CLI or ILT file, or a scenario as YAML, JSON or zip.";
  throw new InputError("not-a-part", `${basename(path)} is neither a part nor a scenario. ${advice}`);
}
