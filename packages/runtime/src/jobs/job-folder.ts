import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError, few } from "@bedtwin/scene";
import { z } from "zod";
import { codeVersion } from "../code-version.ts";
import { type JobName, jobDigest } from "./job.ts";
import { JOB_FOLDER, type WorkUnit, recordsFolder, workPrefix } from "./work-unit.ts";

const CLAIM_FILE = "job.json";
const ADVICE = "Name a new or empty folder";

const claimSchema = z.object({
  madeBy: z.string().startsWith("bedtwin "),
  version: z.string(),
  tasks: z.number(),
  identity: z.record(z.string(), z.unknown()),
});
type Claim = z.infer<typeof claimSchema>;

/** A folder that belongs to one job. Any number of runs may share it, and they need no lock. */
export class JobFolder {
  readonly path: string;
  readonly #digest: string;
  /** Whether this run was the first to use it. */
  readonly #fresh: boolean;

  /** Takes a folder that is new, empty or already this job's, and refuses any other. */
  constructor(path: string, { kind, identity, tasks }: JobName) {
    this.path = resolve(path);
    this.#digest = jobDigest(identity);
    const claim = { madeBy: `bedtwin ${kind}`, version: codeVersion(), tasks: tasks.length, identity };
    const text = `${JSON.stringify(claim, null, 1)}\n`;
    try {
      mkdirSync(path, { recursive: true });
      // File managers leave hidden files, which do not count.
      this.#fresh = readdirSync(path).every((name) => name.startsWith(".")) && claimFolder(path, text);
    } catch (cause) {
      const { code } = cause as NodeJS.ErrnoException;
      const problem = code === "EEXIST" ? "is a file" : `cannot be written (${code})`;
      throw new InputError("bad-folder", `${path} ${problem}. ${ADVICE}.`, { cause });
    }
    checkClaim(path, JSON.parse(text));
  }

  task(task: number): WorkUnit {
    return { folder: this.path, digest: this.#digest, name: String(task).padStart(6, "0") };
  }

  get merge(): WorkUnit {
    return { folder: this.path, digest: this.#digest, name: "merge" };
  }

  /** The tasks that have a record, in order. Their files are not checked. */
  recorded(): number[] {
    const names = existsSync(recordsFolder(this.path)) ? readdirSync(recordsFolder(this.path)) : [];
    return names
      .flatMap((name) => (/^\d+\.json$/.test(name) ? parseInt(name) : []))
      .toSorted((a, b) => a - b);
  }

  /** Removes what killed runs have left of these work units. */
  sweep(units: readonly WorkUnit[]): void {
    const accounts = join(this.path, JOB_FOLDER);
    for (const entry of readdirSync(accounts)) {
      if (!units.some(({ name }) => entry.startsWith(workPrefix(name)))) continue;
      try {
        rmSync(join(accounts, entry), { recursive: true, force: true });
      } catch {
        // Another run is still writing there, and will clear up after itself.
      }
    }
  }

  /** Gives up a new folder in which nothing was done, so that a corrected command can have it. */
  releaseIfUnused(): void {
    if (this.#fresh && this.recorded().length === 0) rmSync(join(this.path, JOB_FOLDER), { recursive: true });
  }
}

/** Renaming a folder onto one that is not empty fails, so of several runs that start together just one succeeds. */
function claimFolder(path: string, claim: string): boolean {
  const draft = join(path, `.${JOB_FOLDER}-${randomUUID()}`);
  mkdirSync(draft);
  try {
    writeFileSync(join(draft, CLAIM_FILE), claim, { flush: true });
    renameSync(draft, join(path, JOB_FOLDER));
    return true;
  } catch (error) {
    rmSync(draft, { recursive: true });
    if (existsSync(join(path, JOB_FOLDER))) return false;
    throw error;
  }
}

function checkClaim(path: string, ours: Claim): void {
  let theirs: Claim;
  try {
    theirs = claimSchema.parse(JSON.parse(readFileSync(join(path, JOB_FOLDER, CLAIM_FILE), "utf8")));
  } catch (cause) {
    throw new InputError("folder-taken", `${path} holds files that ${ours.madeBy} did not make. ${ADVICE}.`, {
      cause,
    });
  }
  if (theirs.madeBy !== ours.madeBy)
    throw new InputError("other-job", `${path} was made by ${theirs.madeBy}. ${ADVICE}.`);
  const [was, now] = [theirs, ours].map(({ version, identity }): Claim["identity"] => ({
    ...identity,
    version,
  }));
  const changed = Object.keys({ ...was, ...now }).filter(
    (key) => JSON.stringify(was[key]) !== JSON.stringify(now[key]),
  );
  if (changed.length === 0 && theirs.tasks === ours.tasks) return;
  const difference = changed.length > 0 ? few(changed, 4) : "tasks";
  throw new InputError(
    "other-job",
    `${path} holds another job, which differs in ${difference}. ${ADVICE}, or repeat the first command to resume it.`,
  );
}
