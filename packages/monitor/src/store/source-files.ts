import type { Moment } from "@bedtwin/scene";
import type { Row, SqlValue, StoreDatabase } from "./connection.ts";
import type { JudgedFile, SourceFile } from "./records.ts";

/** The files of watched folders that have a result. Each was noted together with it. */
export class SourceFiles {
  readonly #sql: StoreDatabase;

  constructor(sql: StoreDatabase) {
    this.#sql = sql;
  }

  /** Those of one folder, oldest first. */
  judged(source: string): JudgedFile[] {
    return this.#select("source = ? ORDER BY results.id, name", source);
  }

  /** Gives a file the result that a file of the same bytes has at its layer and phase, if there is one. */
  addCopy(id: number, { name, stamp, crc, layer, phase }: SourceFile & Moment): JudgedFile | undefined {
    const [original] = this.#select(
      "builds.id = ? AND layer = ? AND phase = ? AND crc = ?",
      id,
      layer,
      phase,
      crc,
    );
    if (!original) return undefined;
    this.#sql.update(
      `INSERT OR REPLACE INTO source_files
       SELECT id, ?, ?, ? FROM results WHERE (build_id, layer, phase, attempt) = (?, ?, ?, ?)`,
      name,
      stamp,
      crc,
      id,
      layer,
      phase,
      original.attempt,
    );
    return { ...original, name, stamp };
  }

  /** Leaves a build's files to be judged afresh, in another build. */
  forget(id: number): void {
    this.#sql.update(
      "DELETE FROM source_files WHERE result_id IN (SELECT id FROM results WHERE build_id = ?)",
      id,
    );
  }

  #select(condition: string, ...values: SqlValue[]): JudgedFile[] {
    return this.#sql
      .all<Row<JudgedFile>>(
        `SELECT name, stamp, crc, build_id AS buildId, layer, phase, attempt, judged, late
         FROM builds CROSS JOIN results ON build_id = builds.id JOIN source_files ON result_id = results.id
         WHERE ${condition}`,
        ...values,
      )
      .map((row) => ({ ...row, judged: row.judged === 1, late: row.late === 1 }));
  }
}
