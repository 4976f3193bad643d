import type { StoreDatabase, Row } from "./connection.ts";
import type { JudgedFile } from "./records.ts";

/** The files of watched folders that have a result. Each was noted together with it. */
export class SourceFiles {
  readonly #sql: StoreDatabase;

  constructor(sql: StoreDatabase) {
    this.#sql = sql;
  }

  /** Those of one folder, oldest first. */
  judged(source: string): JudgedFile[] {
    return this.#sql
      .all<Row<JudgedFile>>(
        `SELECT name, stamp, crc, build_id AS buildId, layer, phase, attempt, judged
         FROM builds CROSS JOIN results ON build_id = builds.id JOIN source_files ON result_id = results.id
         WHERE source = ? ORDER BY results.id, name`,
        source,
      )
      .map((row) => ({ ...row, judged: row.judged === 1 }));
  }

  /** Leaves a build's files to be judged afresh, in another build. */
  forget(id: number): void {
    this.#sql.update(
      "DELETE FROM source_files WHERE result_id IN (SELECT id FROM results WHERE build_id = ?)",
      id,
    );
  }
}
