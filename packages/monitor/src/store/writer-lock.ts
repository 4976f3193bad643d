import { existsSync, rmSync } from "node:fs";
import Database from "libsql";

/**
 * Marks a build as being written, by holding SQLite's lock on an empty file. The operating system drops the
 * lock however the process ends, so a build never looks live after a crash, a kill or a power cut.
 */
export class WriterLock {
  readonly #file: string;
  readonly #database: Database.Database;

  constructor(file: string) {
    this.#file = file;
    this.#database = new Database(file, { timeout: 1000 });
    this.#database.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  }

  release(): void {
    this.#database.exec("ROLLBACK");
    this.#database.close();
    rmSync(this.#file, { force: true });
  }

  static isHeld(file: string): boolean {
    if (!existsSync(file)) return false;
    const database = new Database(file, { timeout: 0 });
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
}
