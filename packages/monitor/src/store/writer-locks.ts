import { createHash } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { BedtwinError } from "@bedtwin/scene";
import Database from "libsql";

/** A build's id, or any text that names something else of which there must be one writer. */
type LockKey = number | string;

/**
 * Marks builds as being written, by holding SQLite's lock on an empty file for each. The operating system drops a
 * lock however the process ends, so a build never looks live after a crash, a kill or a power cut.
 */
export class WriterLocks {
  readonly #folder: string;
  readonly #own = new Map<LockKey, Database.Database>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  take(id: LockKey): void {
    if (this.#own.has(id)) return;
    if (this.isHeld(id)) {
      throw new BedtwinError(
        "build-in-use",
        `Another monitor is recording ${typeof id === "number" ? "this build" : id} in ${this.#folder}. Stop it, or choose another --store.`,
      );
    }
    const database = new Database(this.#fileOf(id), { timeout: 1000 });
    database.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    this.#own.set(id, database);
  }

  release(id: LockKey): void {
    const database = this.#own.get(id);
    if (!database) return;
    this.#own.delete(id);
    database.exec("ROLLBACK");
    database.close();
    rmSync(this.#fileOf(id), { force: true });
  }

  releaseAll(): void {
    for (const id of this.#own.keys()) this.release(id);
  }

  /** By this process or any other. */
  isHeld(id: LockKey): boolean {
    if (this.#own.has(id)) return true;
    if (!existsSync(this.#fileOf(id))) return false;
    const database = new Database(this.#fileOf(id), { timeout: 0 });
    try {
      database.exec("PRAGMA schema_version");
      return false;
    } catch (error) {
      if ((error as { code?: string }).code === "SQLITE_BUSY") return true;
      throw error;
    } finally {
      database.close();
    }
  }

  #fileOf(id: LockKey): string {
    const name =
      typeof id === "number" ? `build-${id}` : createHash("sha256").update(id).digest("hex").slice(0, 16);
    return join(this.#folder, `${name}.lock`);
  }
}
