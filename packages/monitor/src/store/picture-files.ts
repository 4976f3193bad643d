import { closeSync, constants, fsync, mkdirSync, openSync, readFileSync, write } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { type GreyImage, type Grid, InputError, type Moment } from "@bedtwin/scene";
import { BedViewCache } from "../rectify/bed-view-cache.ts";
import { OF_ORIGINAL } from "./builds.ts";
import { type StoreDatabase, now, type Row, type SqlValue, writeFailed } from "./connection.ts";
import type { LooseMoment, FramePicture, Retention, StoredPicture } from "./records.ts";

const DAY_MS = 86_400_000;

const OF_MOMENT = "layer = ? AND phase = ? AND attempt = ?";
const OF_SOURCE = "(SELECT source FROM builds WHERE id = build_id) = ?";
const ITS_RESULT = `SELECT 1 FROM results WHERE (build_id, layer, phase, attempt) =
  (pictures.build_id, pictures.layer, pictures.phase, pictures.attempt)`;
const ITS_REVIEW = `SELECT 1 FROM reviews
  WHERE reviews.build_id IN (SELECT id FROM builds WHERE pictures.build_id IN (id, original_id))
    AND (content ->> '$.moment.layer', content ->> '$.moment.phase') = (pictures.layer, pictures.phase)`;

/**
 * Frames are files beside the database, which lists them. SQLite would write each one twice, on the thread that
 * judges. A file is listed only once it is whole, so a kill leaves at worst one that is written over later.
 */
export class PictureFiles {
  readonly #folder: string;
  readonly #sql: StoreDatabase;
  readonly #beds = new BedViewCache();

  constructor(folder: string, sql: StoreDatabase) {
    this.#folder = folder;
    this.#sql = sql;
  }

  /** Keeps a moment's pictures, one for each lamp. A moment that has both pictures and a result keeps those. */
  async add(id: number, { layer, phase, attempt }: Moment, pictures: FramePicture[]): Promise<void> {
    const isSettled = `SELECT 1 FROM pictures WHERE build_id = ? AND ${OF_MOMENT} AND EXISTS (${ITS_RESULT})`;
    if (pictures.length === 0 || this.#sql.all(isSettled, id, layer, phase, attempt).length > 0) return;
    const stem = `frames/${id}/${String(layer).padStart(6, "0")}-${phase}-attempt-${attempt}`;
    // The format is the printer's word, and must not steer the path.
    const files = pictures.map(
      ({ lamp, format }) => `${stem}-lamp-${lamp}.${/^\w{1,8}$/.test(format) ? format : "bin"}`,
    );
    await Promise.all(
      pictures.map(({ data }, at) => writeWhole(join(this.#folder, files[at]), data, this.#sql.isDurable)),
    );
    // The verdict's own write follows, and one wait for the disk serves both.
    this.#sql.writeAhead(() => {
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

  /** Those of one moment, by lamp. */
  at(id: number, { layer, phase, attempt }: Moment): StoredPicture[] {
    return this.#read(`WHERE ${OF_ORIGINAL} AND ${OF_MOMENT} ORDER BY lamp`, id, layer, phase, attempt);
  }

  count(id: number, { layer, phase, attempt }: Moment): number {
    const query = `SELECT lamp FROM pictures WHERE ${OF_ORIGINAL} AND ${OF_MOMENT}`;
    return this.#sql.all(query, id, layer, phase, attempt).length;
  }

  /** The one of this phase that is nearest to a layer, and then to an attempt and a lamp. */
  nearest(
    id: number,
    { layer, phase, attempt, lamp = 1 }: LooseMoment & { lamp?: number },
  ): StoredPicture | undefined {
    const ofPhase = `FROM pictures WHERE ${OF_ORIGINAL} AND phase = ?2`;
    const nearest = `SELECT id ${ofPhase}
      AND layer IN ((SELECT max(layer) ${ofPhase} AND layer <= ?3), (SELECT min(layer) ${ofPhase} AND layer > ?3))
      ORDER BY abs(layer - ?3), layer, abs(attempt - ?4), attempt DESC, abs(lamp - ?5), lamp LIMIT 1`;
    return this.#read(`WHERE id = (${nearest})`, id, phase, layer, attempt ?? null, lamp)[0];
  }

  /** A moment's first picture on a grid. Undefined if none was kept, or it came damaged. */
  async bed(id: number, moment: Moment, grid: Grid): Promise<GreyImage | undefined> {
    const [picture] = this.at(id, moment);
    return picture && this.onGrid(picture, grid);
  }

  /** Undefined if it came damaged. */
  onGrid(picture: StoredPicture, grid: Grid): Promise<GreyImage | undefined> {
    return this.#beds.bedOf(picture, picture.calibration, grid, picture.bits).catch((error: unknown) => {
      if (error instanceof InputError) return undefined;
      throw error;
    });
  }

  /** The path of every frame, within the store's folder. */
  files(): string[] {
    return this.#sql.all<{ file: string }>("SELECT file FROM pictures").map(({ file }) => file);
  }

  /** How many of a build's moments have pictures, and their size. */
  usage(id: number): { moments: number; bytes: number } {
    return this.#sql.all<{ moments: number; bytes: number }>(
      `SELECT count(*) AS moments, total(bytes) AS bytes FROM
         (SELECT sum(bytes) AS bytes FROM pictures WHERE ${OF_ORIGINAL} GROUP BY phase, layer, attempt)`,
      id,
    )[0];
  }

  /** Deletes the frames of one source's builds that the rule allows, and returns how many. */
  async prune(source: string, { days, gb }: Retention, nowMs = Date.now()): Promise<number> {
    const [{ bytes }] = this.#sql.all<{ bytes: number }>(
      `SELECT total(bytes) AS bytes FROM pictures WHERE ${OF_SOURCE}`,
      source,
    );
    let excess = gb === undefined ? 0 : bytes - gb * 1e9;
    const oldest = days === undefined ? "" : new Date(nowMs - days * DAY_MS).toISOString();
    for (let deleted = 0, lastId = 0; ; deleted++) {
      const [next] = this.#sql.all<{ id: number; file: string; bytes: number; keptAt: string }>(
        `SELECT id, file, bytes, kept_at AS keptAt FROM pictures
         WHERE id > ? AND ${OF_SOURCE}
           AND EXISTS (${ITS_RESULT} AND json_array_length(details, '$.notify') = 0)
           AND NOT EXISTS (${ITS_REVIEW}) ORDER BY id LIMIT 1`,
        lastId,
        source,
      );
      if (!next || (excess <= 0 && next.keptAt >= oldest)) return deleted;
      // The file goes first: a row without one is harmless, and a file without a row would stay for ever.
      await rm(join(this.#folder, next.file), { force: true });
      this.#sql.update("DELETE FROM pictures WHERE id = ?", next.id);
      excess -= next.bytes;
      lastId = next.id;
    }
  }

  /** Files that have been deleted by hand count as not kept. */
  #read(clause: string, ...values: SqlValue[]): StoredPicture[] {
    const rows = this.#sql.all<Row<Omit<StoredPicture, "data">> & { file: string }>(
      `SELECT layer, phase, attempt, lamp, format, rectified, width, height, file, coalesce(
         (SELECT calibration FROM setups WHERE id = pictures.setup_id),
         (SELECT job ->> 'calibration' FROM builds WHERE id = pictures.build_id)
       ) AS calibration, (SELECT job ->> 'bits' FROM builds WHERE id = pictures.build_id) AS bits
       FROM pictures ${clause}`,
      ...values,
    );
    return rows.flatMap(({ file, bits, ...row }) => {
      const data = readIfThere(join(this.#folder, file));
      if (!data) return [];
      return {
        ...row,
        rectified: row.rectified === 1,
        calibration: JSON.parse(row.calibration),
        data,
        ...(bits && { bits }),
      };
    });
  }
}

/**
 * Hands all the bytes to one background write before it returns, so that they reach the disk while the caller
 * keeps this thread busy. `writeFile` would come back to it after opening, and after every 512 kB.
 */
async function writeWhole(path: string, data: Uint8Array, isDurable: boolean): Promise<void> {
  const { O_WRONLY, O_CREAT, O_TRUNC, O_DSYNC = 0 } = constants;
  try {
    mkdirSync(dirname(path), { recursive: true });
    const file = openSync(path, O_WRONLY | O_CREAT | O_TRUNC | (isDurable ? O_DSYNC : 0));
    try {
      for (let at = 0; at < data.length;) at += (await promisify(write)(file, data, at)).bytesWritten;
      // Windows has no `O_DSYNC`, which elsewhere leaves this little to wait for.
      if (isDurable) await promisify(fsync)(file);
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
