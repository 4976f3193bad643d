import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { InputError } from "@bedtwin/scene";

/** The subfolder in which a job records its progress. It is not hidden, so that copies include it. */
export const JOB_FOLDER = "job";

/** A task or the merge: work that is either done whole or done again. */
export interface WorkUnit {
  folder: string;
  /** Tells this job's records from those of another that were copied in. */
  digest: string;
  name: string;
}

/**
 * Where a work unit writes. Paths are relative to the job's folder, and the files appear there when the unit is done.
 */
export interface WorkOutput {
  write(file: string, content: Uint8Array | string): Promise<void>;
  /** A temporary path for a library or stream to write `file` at. */
  reserve(file: string): string;
}

interface DoneRecord<Result> {
  digest: string;
  bytes: Record<string, number>;
  result: Result;
}

export function recordsFolder(folder: string): string {
  return join(folder, JOB_FOLDER, "done");
}

/** The prefix of a work unit's temporary folder. */
export function workPrefix(name: string): string {
  return `work-${name}-`;
}

export async function doWorkUnit<Result>(
  unit: WorkUnit,
  make: (out: WorkOutput) => Result | Promise<Result>,
): Promise<void> {
  const work = mkdtempSync(join(unit.folder, JOB_FOLDER, workPrefix(unit.name)));
  const staged = new Map<string, string>();
  const reserve = (file: string): string => {
    // After a kill, nothing that is left here may look like a sample.
    if (!staged.has(file)) staged.set(file, join(work, `${staged.size}.tmp`));
    return staged.get(file)!;
  };
  try {
    // The worker has nothing else to do, and a trip through the thread pool takes a core from another.
    const result = await make({
      reserve,
      write: async (file, content) => writeFileSync(reserve(file), content),
    });
    const bytes = Object.fromEntries([...staged].map(([file, path]) => [file, statSync(path).size]));
    const record: DoneRecord<Result> = { digest: unit.digest, bytes, result };
    writeFileSync(join(work, "record.tmp"), `${JSON.stringify(record)}\n`);
    const moves = [...staged].map(([file, path]) => [path, join(unit.folder, file)]);
    moves.push([join(work, "record.tmp"), recordPath(unit)]);
    for (const folder of new Set(moves.map(([, to]) => dirname(to)))) mkdirSync(folder, { recursive: true });
    // Synchronous, so that a worker that is told to leave cannot do so half way. The record goes last.
    for (const [from, to] of moves) renameSync(from, to);
  } catch (error) {
    // Another run that finished this unit first has deleted this run's temporary files.
    if (!isDone(unit)) throw error;
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

/** Whether the work unit has its record and every one of its files. */
export function isDone(unit: WorkUnit): boolean {
  const record = readRecord(unit);
  if (!record) return false;
  if (record.digest !== unit.digest) {
    const advice = "Copy together only shards that one command, with the same files, has made.";
    throw new InputError("other-job", `${recordPath(unit)} belongs to another job. ${advice}`);
  }
  const whole = Object.entries(record.bytes).map(([file, bytes]) => {
    const path = join(unit.folder, file);
    const found = statSync(path, { throwIfNoEntry: false })?.size;
    // A power cut leaves empty files. Any other size may be someone's edit, which must not be written over.
    if (!found || found === bytes) return found === bytes;
    const advice = "Delete it to have it made again, or name another folder.";
    throw new InputError("file-changed", `${path} has changed since it was written. ${advice}`);
  });
  return whole.every(Boolean);
}

/** The result of a work unit that is done. */
export function resultOf<Result>(unit: WorkUnit): Result {
  return readRecord<Result>(unit)!.result;
}

function recordPath({ folder, name }: WorkUnit): string {
  return join(recordsFolder(folder), `${name}.json`);
}

function readRecord<Result>(unit: WorkUnit): DoneRecord<Result> | undefined {
  try {
    return JSON.parse(readFileSync(recordPath(unit), "utf8"));
  } catch (error) {
    if (error instanceof SyntaxError || (error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}
