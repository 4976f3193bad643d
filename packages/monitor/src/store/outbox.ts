import type { StoreDatabase } from "./connection.ts";

/** Alarms that have yet to reach the webhook. Each was written together with its result. */
export class Outbox {
  readonly #sql: StoreDatabase;

  constructor(sql: StoreDatabase) {
    this.#sql = sql;
  }

  /** The oldest from this source. */
  next(source: string): { id: number; body: string } | undefined {
    return this.#sql.all<{ id: number; body: string }>(
      "SELECT outbox.id, body FROM outbox JOIN builds ON builds.id = build_id WHERE source = ? ORDER BY 1 LIMIT 1",
      source,
    )[0];
  }

  drop(id: number): void {
    this.#sql.update("DELETE FROM outbox WHERE id = ?", id);
  }
}
