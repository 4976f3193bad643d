import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { BedtwinError } from "@bedtwin/scene";
import Database from "libsql";

/**
 * Marks builds as being written, by holding SQLite's lock on an empty file for each. The operating system drops a
 * lock however the process ends, so a build never looks live after a crash, a kill or a power cut.
 */
export class WriterLocks {
  readonly #folder: string;
  readonly #own = new Map<number, Database.Database>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  take(id: number): void {
    if (this.#own.has(id)) return;
    if (this.isHeld(id)) {
      throw new BedtwinError(
        "build-in-use",
        `Another monitor is recording this build in ${this.#folder}. Stop it, or choose another --store.`,
      );
    }
    const database = new Database(this.#fileOf(id), { timeout: 1000 });
    database.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    this.#own.set(id, database);
  }

  release(id: number): void {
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
  isHeld(id: number): boolean {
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

  #fileOf(id: number): string {
    return join(this.#folder, `build-${id}.lock`);
  }
}
