import { join, resolve } from "node:path";
import { BedtwinError, type Moment, type Outcome, type Phase, type Spans } from "@bedtwin/scene";
import { type FrameResult, type Job, plainDefect } from "../result.ts";
import { Connection } from "./connection.ts";
import { packSpans, unpackSpans } from "./packing.ts";
import type {
  Evidence,
  PrinterStatus,
  StoredBuild,
  StoredMasks,
  StoredPicture,
  StoredResult,
} from "./records.ts";
import { WriterLock } from "./writer-lock.ts";

/** A record as SQLite returns it: JSON as text, booleans as numbers and bytes as a buffer. */
type Row<T> = {
  [K in keyof T]: T[K] extends Uint8Array
    ? ArrayBuffer
    : T[K] extends object
      ? string
      : T[K] extends boolean
        ? number
        : T[K];
};

const BUILDS = `SELECT id, job, source, started_at AS startedAt, ended_at AS endedAt, outcome, printer, extra,
  (SELECT coalesce(max(layer), 0) FROM results WHERE build_id = builds.id) AS lastLayer FROM builds`;

/** Builds, results and pictures in one folder. Any number of processes may read and write it at once. */
export class Store {
  readonly #folder: string;
  readonly #sql: Connection;
  readonly #locks = new Map<number, WriterLock>();

  /** Opens the store in a folder, making both if need be. */
  constructor(folder: string) {
    this.#folder = resolve(folder);
    this.#sql = new Connection(join(this.#folder, "builds.db"));
  }

  /** Starts recording a build, or carries on with one that is here already, and returns its id. */
  beginBuild(job: Job, source: string): number {
    return this.#sql.write(() => {
      const printer: PrinterStatus = { state: "building", reason: "", excluded: [] };
      const [{ id }] = this.#sql.all<{ id: number }>(
        `INSERT INTO builds (build, job, source, started_at, printer, extra) VALUES (?, ?, ?, ?, ?, '{}')
         ON CONFLICT (build) DO UPDATE SET source = excluded.source, ended_at = NULL, outcome = NULL RETURNING id`,
        job.build,
        JSON.stringify(job),
        source,
        now(),
        JSON.stringify(printer),
      );
      if (this.#locks.has(id)) return id;
      if (WriterLock.isHeld(this.#lockFile(id))) {
        throw new BedtwinError(
          "build-in-use",
          `Another monitor is recording this build in ${this.#folder}. Stop it, or choose another --store.`,
        );
      }
      this.#locks.set(id, new WriterLock(this.#lockFile(id)));
      return id;
    });
  }

  /** Without an outcome, the monitor is leaving a build whose end it has not seen. */
  endBuild(id: number, outcome: Outcome | null = null): void {
    this.#update("UPDATE builds SET ended_at = ?, outcome = ? WHERE id = ?", now(), outcome, id);
    this.#locks.get(id)?.release();
    this.#locks.delete(id);
  }

  setPrinterStatus(id: number, status: PrinterStatus): void {
    this.#update("UPDATE builds SET printer = ? WHERE id = ?", JSON.stringify(status), id);
  }

  /** Sets these keys of the build's free JSON, and keeps its others. */
  setExtra(id: number, extra: Record<string, unknown>): void {
    this.#sql.write(() => {
      const merged = { ...this.build(id)?.extra, ...extra };
      this.#sql.run("UPDATE builds SET extra = ? WHERE id = ?", JSON.stringify(merged), id);
    });
  }

  /** Records a frame whole or not at all. A moment that is here already keeps its first result. */
  addResult(id: number, result: FrameResult, { reference, pictures = [] }: Evidence = {}): void {
    const { layer, phase, attempt, judged, action, reason, defects, parts, observed } = result;
    this.#sql.write(() => {
      const resultId = this.#sql.run(
        `INSERT INTO results (build_id, layer, phase, attempt, recorded_at, judged, action, reason, defects, parts)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
        id,
        layer,
        phase,
        attempt,
        now(),
        Number(judged),
        action,
        reason,
        JSON.stringify(defects.map(plainDefect)),
        JSON.stringify(parts),
      );
      if (resultId === undefined) return;
      if (reference?.length) this.#addMask(resultId, "reference", 0, reference);
      if (observed.length > 0) this.#addMask(resultId, "observed", 0, observed);
      defects.forEach(({ spans }, position) => this.#addMask(resultId, "defect", position, spans));
      for (const { lamp, format, rectified, width, height, data } of pictures) {
        this.#sql.run(
          `INSERT INTO pictures (build_id, layer, phase, attempt, lamp, format, rectified, width, height, data)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
          id,
          layer,
          phase,
          attempt,
          lamp,
          format,
          Number(rectified),
          width,
          height,
          Buffer.from(data.buffer, data.byteOffset, data.byteLength),
        );
      }
    });
  }

  /** Newest first. */
  builds(): StoredBuild[] {
    return this.#builds("ORDER BY id DESC");
  }

  build(id: number): StoredBuild | undefined {
    return this.#builds("WHERE id = ?", id)[0];
  }

  /** A build's results in the order in which they came, from after a cursor. */
  results(id: number, { after = 0, limit = -1 }: { after?: number; limit?: number } = {}): StoredResult[] {
    return this.#sql
      .all<Row<StoredResult>>(
        `SELECT id AS cursor, layer, phase, attempt, recorded_at AS recordedAt, judged, action, reason, defects, parts
         FROM results WHERE build_id = ? AND id > ? ORDER BY id LIMIT ?`,
        id,
        after,
        limit,
      )
      .map((row) => ({
        ...row,
        judged: row.judged === 1,
        defects: JSON.parse(row.defects),
        parts: JSON.parse(row.parts),
      }));
  }

  /** The masks of a layer in one phase; of its last attempt, unless another is named. */
  masks(id: number, { layer, phase, attempt }: Omit<Moment, "attempt"> & { attempt?: number }): StoredMasks {
    const rows = this.#sql.all<{ role: string; spans: ArrayBuffer }>(
      `SELECT role, spans FROM masks WHERE result_id = (
         SELECT id FROM results WHERE build_id = ? AND layer = ? AND phase = ? AND attempt = coalesce(?, attempt)
         ORDER BY attempt DESC LIMIT 1
       ) ORDER BY role, position`,
      id,
      layer,
      phase,
      attempt ?? null,
    );
    const ofRole = (role: string): Spans[] =>
      rows.filter((row) => row.role === role).map((row) => unpackSpans(row.spans));
    const [reference = new Uint16Array()] = ofRole("reference");
    const [observed = new Uint16Array()] = ofRole("observed");
    return { reference, observed, defects: ofRole("defect") };
  }

  /** The kept picture of this phase that is nearest to a layer, and then to an attempt (by default the last) and a lamp. */
  nearestPicture(
    id: number,
    at: { layer: number; phase: Phase; attempt?: number; lamp?: number },
  ): StoredPicture | undefined {
    const [row] = this.#sql.all<Row<StoredPicture>>(
      `SELECT layer, phase, attempt, lamp, format, rectified, width, height, data FROM pictures WHERE id = (
         SELECT id FROM pictures WHERE build_id = ? AND phase = ?
         ORDER BY abs(layer - ?), layer, abs(attempt - ?), attempt DESC, abs(lamp - ?), lamp LIMIT 1
       )`,
      id,
      at.phase,
      at.layer,
      at.attempt ?? null,
      at.lamp ?? 1,
    );
    return row && { ...row, rectified: row.rectified === 1, data: new Uint8Array(row.data) };
  }

  /** Builds that this store began and did not end stop being live, and can be carried on later. */
  close(): void {
    for (const lock of this.#locks.values()) lock.release();
    this.#locks.clear();
    this.#sql.close();
  }

  #builds(clause: string, ...values: number[]): StoredBuild[] {
    return this.#sql.all<Row<Omit<StoredBuild, "live">>>(`${BUILDS} ${clause}`, ...values).map((row) => ({
      ...row,
      job: JSON.parse(row.job),
      printer: JSON.parse(row.printer),
      extra: JSON.parse(row.extra),
      live: row.endedAt === null && WriterLock.isHeld(this.#lockFile(row.id)),
    }));
  }

  #addMask(resultId: number, role: string, position: number, spans: Spans): void {
    this.#sql.run("INSERT INTO masks VALUES (?, ?, ?, ?)", resultId, role, position, packSpans(spans));
  }

  #update(sql: string, ...values: (string | number | null)[]): void {
    this.#sql.write(() => this.#sql.run(sql, ...values));
  }

  #lockFile(id: number): string {
    return join(this.#folder, `build-${id}.lock`);
  }
}

function now(): string {
  return new Date().toISOString();
}
