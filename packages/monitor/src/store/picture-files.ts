import { closeSync, mkdirSync, openSync, readFileSync, write } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import type { Moment, Phase } from "@bedtwin/scene";
import { type Connection, now, type Row, type Value, writeFailed } from "./connection.ts";
import type { Picture, Retention, StoredPicture } from "./records.ts";

const DAY_MS = 86_400_000;

/** A reanalysis has no frames of its own, and shows its original's. */
const OF_BUILD = "build_id = (SELECT coalesce(original_id, id) FROM builds WHERE id = ?)";
const OF_MOMENT = "layer = ? AND phase = ? AND attempt = ?";
const ITS_RESULT = `SELECT 1 FROM results WHERE (build_id, layer, phase, attempt) =
  (pictures.build_id, pictures.layer, pictures.phase, pictures.attempt)`;

export interface PictureQuery {
  layer: number;
  phase: Phase;
  attempt?: number;
  lamp?: number;
}

/**
 * Frames are files beside the database, which lists them. SQLite would write each one twice, on the thread that
 * judges. A file is listed only once it is whole, so a kill leaves at worst one that is written over later.
 */
export class PictureFiles {
  readonly #folder: string;
  readonly #sql: Connection;

  constructor(folder: string, sql: Connection) {
    this.#folder = folder;
    this.#sql = sql;
  }

  async add(id: number, { layer, phase, attempt }: Moment, pictures: Picture[]): Promise<void> {
    const isSettled = `SELECT 1 FROM pictures WHERE build_id = ? AND ${OF_MOMENT} AND EXISTS (${ITS_RESULT})`;
    if (pictures.length === 0 || this.#sql.all(isSettled, id, layer, phase, attempt).length > 0) return;
    const stem = `frames/${id}/${String(layer).padStart(6, "0")}-${phase}-attempt-${attempt}`;
    // The format is the printer's word, and must not steer the path.
    const files = pictures.map(
      ({ lamp, format }) => `${stem}-lamp-${lamp}.${/^\w{1,8}$/.test(format) ? format : "bin"}`,
    );
    await Promise.all(pictures.map(({ data }, at) => writeWhole(join(this.#folder, files[at]), data)));
    this.#sql.write(() => {
      for (const [at, { lamp, format, rectified, width, height, data }] of pictures.entries()) {
        this.#sql.run(
          `INSERT OR REPLACE INTO pictures
             (build_id, setup_id, layer, phase, attempt, lamp, format, rectified, width, height, file, bytes, kept_at)
           VALUES (?, (SELECT max(id) FROM setups WHERE build_id = ?), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
          id,
          id,
          layer,
          phase,
          attempt,
          lamp,
          format,
          Number(rectified),
          width,
          height,
          files[at],
          data.length,
          now(),
        );
      }
    });
  }

  at(id: number, { layer, phase, attempt }: Moment): StoredPicture[] {
    return this.#read(`WHERE ${OF_BUILD} AND ${OF_MOMENT} ORDER BY lamp`, id, layer, phase, attempt);
  }

  count(id: number, { layer, phase, attempt }: Moment): number {
    const query = `SELECT lamp FROM pictures WHERE ${OF_BUILD} AND ${OF_MOMENT}`;
    return this.#sql.all(query, id, layer, phase, attempt).length;
  }

  nearest(id: number, { layer, phase, attempt, lamp = 1 }: PictureQuery): StoredPicture | undefined {
    const nearest = `SELECT id FROM pictures WHERE ${OF_BUILD} AND phase = ?
      ORDER BY abs(layer - ?), layer, abs(attempt - ?), attempt DESC, abs(lamp - ?), lamp LIMIT 1`;
    return this.#read(`WHERE id = (${nearest})`, id, phase, layer, attempt ?? null, lamp)[0];
  }

  /** How many of a build's moments have pictures, and their size. */
  usage(id: number): { moments: number; bytes: number } {
    return this.#sql.all<{ moments: number; bytes: number }>(
      `SELECT count(*) AS moments, total(bytes) AS bytes FROM
         (SELECT sum(bytes) AS bytes FROM pictures WHERE ${OF_BUILD} GROUP BY phase, layer, attempt)`,
      id,
    )[0];
  }

  /** Returns how many frames were deleted. */
  async prune({ days, gb }: Retention, nowMs: number): Promise<number> {
    const [{ bytes }] = this.#sql.all<{ bytes: number }>("SELECT total(bytes) AS bytes FROM pictures");
    let excess = gb === undefined ? 0 : bytes - gb * 1e9;
    const oldest = days === undefined ? "" : new Date(nowMs - days * DAY_MS).toISOString();
    for (let deleted = 0; ; deleted++) {
      const [next] = this.#sql.all<{ id: number; file: string; bytes: number; keptAt: string }>(
        `SELECT id, file, bytes, kept_at AS keptAt FROM pictures
         WHERE EXISTS (${ITS_RESULT} AND json_array_length(details, '$.notify') = 0) ORDER BY id LIMIT 1`,
      );
      if (!next || (excess <= 0 && next.keptAt >= oldest)) return deleted;
      // The file goes first: a row without one is harmless, and a file without a row would stay for ever.
      await rm(join(this.#folder, next.file), { force: true });
      this.#sql.update("DELETE FROM pictures WHERE id = ?", next.id);
      excess -= next.bytes;
    }
  }

  /** Files that have been deleted by hand count as not kept. */
  #read(clause: string, ...values: Value[]): StoredPicture[] {
    const rows = this.#sql.all<Row<Omit<StoredPicture, "data">> & { file: string }>(
      `SELECT layer, phase, attempt, lamp, format, rectified, width, height, file, coalesce(
         (SELECT calibration FROM setups WHERE id = pictures.setup_id),
         (SELECT job ->> 'calibration' FROM builds WHERE id = pictures.build_id)
       ) AS calibration FROM pictures ${clause}`,
      ...values,
    );
    return rows.flatMap(({ file, ...row }) => {
      const data = readIfThere(join(this.#folder, file));
      if (!data) return [];
      return { ...row, rectified: row.rectified === 1, calibration: JSON.parse(row.calibration), data };
    });
  }
}

/**
 * Hands all the bytes to one background write before it returns, so that they reach the disk while the caller
 * keeps this thread busy. `writeFile` would come back to it after opening, and after every 512 kB.
 */
async function writeWhole(path: string, data: Uint8Array): Promise<void> {
  try {
    mkdirSync(dirname(path), { recursive: true });
    const file = openSync(path, "w");
    try {
      for (let at = 0; at < data.length;) at += (await promisify(write)(file, data, at)).bytesWritten;
    } finally {
      closeSync(file);
    }
  } catch (cause) {
    await rm(path, { force: true }).catch(() => {});
    throw writeFailed(path, cause);
  }
}

function readIfThere(path: string): Uint8Array | undefined {
  try {
    const { buffer, byteOffset, byteLength } = readFileSync(path);
    return new Uint8Array(buffer, byteOffset, byteLength);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}
