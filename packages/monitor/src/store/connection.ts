import {
  accessSync,
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  rmSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { BedtwinError, InputError } from "@bedtwin/scene";
import Database from "libsql";
import { networkShareOf } from "./network-share.ts";
import { foreign, migrate } from "./schema.ts";

export type SqlValue = string | number | Buffer | null;

/** A record as SQLite returns it: JSON as text, and booleans as numbers. */
export type Row<T> = {
  [K in keyof T]: NonNullable<T[K]> extends object ? string : T[K] extends boolean ? number : T[K];
};

/** The store's SQLite file, with statements prepared once and failures put in the user's terms. */
export class StoreDatabase {
  /** Whether each write waits for the disk, and so outlasts a power cut. */
  readonly isDurable: boolean;
  readonly #file: string;
  readonly #database: Database.Database;
  readonly #refusal: InputError | undefined;
  /** What is read in place of a file that SQLite could neither lock nor migrate. */
  readonly #copy: string | undefined;
  readonly #statements = new Map<string, Database.Statement<[SqlValue[]]>>();

  /** A store that cannot be written safely is refused, unless `mayBeReadOnly`. Each write is then refused instead. */
  constructor(file: string, isDurable: boolean, mayBeReadOnly = false) {
    this.isDurable = isDurable;
    this.#file = file;
    this.#refusal = whyNotWritable(file);
    if (this.#refusal && !mayBeReadOnly) throw this.#refusal;
    try {
      if (!this.#refusal) mkdirSync(dirname(file), { recursive: true });
      // Only a monitor on this machine can be followed as it writes, through the shared memory that it keeps.
      const live = this.#refusal?.code === "store-read-only" ? openIfInUse(file) : undefined;
      if (this.#refusal && !live) this.#copy = copyToTemporaryFolder(file);
      this.#database = live ?? new Database(this.#copy ?? file, { timeout: 10_000 });
    } catch (cause) {
      throw unusable(file, cause);
    }
    try {
      migrate(this.#database, file);
      // Without `fullfsync`, macOS leaves what is synced in the drive's cache.
      this.#database.exec(
        `PRAGMA synchronous = ${isDurable ? "FULL" : "NORMAL"}; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON`,
      );
    } catch (cause) {
      this.#release();
      throw cause instanceof BedtwinError ? cause : unusable(file, cause);
    }
  }

  /** The store's own file, or the copy that is read in its place. */
  get openedFile(): string {
    return this.#copy ?? this.#file;
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.#prepared(sql).all(values) as Row[];
  }

  /** Returns the id of the row that was inserted, or undefined if nothing changed. */
  run(sql: string, ...values: SqlValue[]): number | undefined {
    const { changes, lastInsertRowid } = this.#prepared(sql).run(values);
    return changes > 0 ? Number(lastInsertRowid) : undefined;
  }

  /** Does all of the writes, or none. */
  write<T>(writes: () => T): T {
    if (this.#refusal) throw this.#refusal;
    try {
      this.#database.exec("BEGIN IMMEDIATE");
      const result = writes();
      this.#database.exec("COMMIT");
      return result;
    } catch (cause) {
      if (this.#database.inTransaction) this.#database.exec("ROLLBACK");
      throw cause instanceof BedtwinError ? cause : writeFailed(this.#file, cause);
    }
  }

  /** Like `write`, but without waiting for the disk. The next write that waits makes this one safe too. */
  writeAhead<T>(writes: () => T): T {
    if (!this.isDurable) return this.write(writes);
    this.#database.exec("PRAGMA synchronous = NORMAL");
    try {
      return this.write(writes);
    } finally {
      this.#database.exec("PRAGMA synchronous = FULL");
    }
  }

  /** One write on its own. */
  update(sql: string, ...values: SqlValue[]): void {
    this.write(() => this.run(sql, ...values));
  }

  /** libsql lets go of the file only once its statements are collected, and would leave the last writes in its log. */
  close(): void {
    try {
      this.#database.exec("PRAGMA wal_checkpoint(PASSIVE)");
    } catch {
      // The disk is full, or this was closed before. The log still holds everything.
    }
    this.#release();
  }

  #release(): void {
    this.#statements.clear();
    this.#database.close();
    try {
      if (this.#copy) rmSync(dirname(this.#copy), { recursive: true, force: true });
    } catch {
      // Windows cannot delete a file that libsql still holds.
    }
  }

  #prepared(sql: string): Database.Statement<[SqlValue[]]> {
    if (!this.#statements.has(sql)) this.#statements.set(sql, this.#database.prepare<[SqlValue[]]>(sql));
    return this.#statements.get(sql)!;
  }
}

export function now(): string {
  return new Date().toISOString();
}

export function writeFailed(file: string, cause: unknown): BedtwinError {
  const why = (cause as Error).message.split(",")[0];
  return new BedtwinError(
    "store-write-failed",
    `Cannot write to ${file} (${why}). Free some space or check its permissions, then start again; nothing recorded is lost.`,
    { cause },
  );
}

function whyNotWritable(file: string): InputError | undefined {
  const folder = dirname(file);
  const share = networkShareOf(folder);
  if (share) {
    return new InputError(
      "store-on-network",
      `${folder} is on a network share (${share}), where SQLite's locks are unsafe and a store can be corrupted. ` +
        "Give --store a folder on a local disk. A copy on the share can be read.",
    );
  }
  try {
    for (const path of [folder, file].filter((each) => existsSync(each))) accessSync(path, constants.W_OK);
    return undefined;
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const message = `Cannot write to the store in ${folder} (${code}). Give --store a folder that you can write to.`;
    return new InputError("store-read-only", message, { cause });
  }
}

/** SQLite reads a file that it cannot write only while a writer's log lies beside it, and cannot migrate it. */
function openIfInUse(file: string): Database.Database | undefined {
  if (!existsSync(`${file}-shm`) || !existsSync(`${file}-wal`)) return undefined;
  const database = new Database(file, { timeout: 10_000 });
  try {
    migrate(database, file);
    return database;
  } catch {
    database.close();
    return undefined;
  }
}

/** With its log, which holds the last writes of a monitor that was killed. */
function copyToTemporaryFolder(file: string): string {
  const copy = join(mkdtempSync(join(tmpdir(), "bedtwin-store-")), basename(file));
  for (const suffix of ["", "-wal"].filter((each) => existsSync(file + each))) {
    copyFileSync(file + suffix, copy + suffix, constants.COPYFILE_FICLONE);
    chmodSync(copy + suffix, 0o600);
  }
  return copy;
}

function unusable(file: string, cause: unknown): BedtwinError {
  const { code, syscall } = cause as NodeJS.ErrnoException;
  if (/^(SQLITE_FULL|SQLITE_IOERR|ENOSPC)/.test(code ?? "")) return writeFailed(file, cause);
  if (code === "SQLITE_NOTADB") return foreign(file);
  const message =
    code === "SQLITE_CORRUPT"
      ? `${file} is damaged. Restore it from a backup, or choose another folder with --store.`
      : `Cannot keep a store in ${dirname(file)}${syscall ? ` (${code})` : ""}. Give --store a folder that you can write to.`;
  return new InputError("store-unusable", message, { cause });
}
