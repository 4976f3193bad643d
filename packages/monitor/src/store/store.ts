import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { BedtwinError, type GreyImage, InputError, type Moment, type Outcome } from "@bedtwin/scene";
import type { FrameResult, Incident, Job } from "../result.ts";
import { BedMaker } from "./bed-maker.ts";
import { Connection, now, type Row } from "./connection.ts";
import { PictureFiles, type PictureQuery } from "./picture-files.ts";
import type {
  Evidence,
  JudgedFile,
  ListedBuild,
  OperatorAction,
  Picture,
  PrinterStatus,
  Retention,
  Setup,
  StoredBuild,
  StoredMasks,
  StoredPicture,
  StoredResult,
  StoredSetup,
  WholeResult,
} from "./records.ts";
import { insertResult, selectMasks, selectResults, withMasks } from "./results.ts";
import { WriterLock } from "./writer-lock.ts";

const DATABASE = "builds.db";
const BATCH = 200;

const LAST_LAYER = "(SELECT coalesce(max(layer), 0) FROM results WHERE build_id = builds.id) AS lastLayer";

const BUILDS = `SELECT builds.id, original_id AS originalId, job, model, policy, source, started_at AS startedAt,
    ended_at AS endedAt, outcome, printer, extra, ${LAST_LAYER}
  FROM builds LEFT JOIN setups ON setups.id = (SELECT max(id) FROM setups WHERE build_id = builds.id)`;

const AT_MOMENT = `WHERE build_id = ? AND layer = ? AND phase = ? AND attempt = coalesce(?, attempt)
  ORDER BY attempt DESC LIMIT 1`;

/** A moment whose attempt, if left out, is the last. */
type LooseMoment = Omit<Moment, "attempt"> & { attempt?: number };

/** Builds, results and frames in one folder. Any number of processes may read and write it at once. */
export class Store {
  readonly folder: string;
  readonly #sql: Connection;
  readonly #pictures: PictureFiles;
  readonly #beds = new BedMaker();
  readonly #locks = new Map<number, WriterLock>();

  /** Opens the store in a folder, making both if need be. */
  constructor(folder: string) {
    this.folder = resolve(folder);
    this.#sql = new Connection(join(this.folder, DATABASE));
    this.#pictures = new PictureFiles(this.folder, this.#sql);
  }

  /** Opens a store for reading what is in it, so that a mistyped folder is refused and not made. */
  static existing(folder: string): Store {
    if (Store.isIn(folder)) return new Store(folder);
    throw new InputError("no-store", `There is no store in ${folder}. Name its folder with --store.`);
  }

  static isIn(folder: string): boolean {
    return existsSync(join(folder, DATABASE));
  }

  /** Starts recording a build, or carries on with one that is here already, and returns its id. */
  beginBuild(job: Job, source: string, setup?: Setup, originalId: number | null = null): number {
    return this.#sql.write(() => {
      const printer: PrinterStatus = { state: "building", reason: "", excluded: [] };
      // An insert that conflicts would use up an id.
      const id =
        this.buildOfRun(job.build)?.id ??
        this.#sql.run(
          `INSERT INTO builds (build, original_id, job, source, started_at, printer, extra)
           VALUES (?, ?, '', '', ?, ?, '{}')`,
          job.build,
          originalId,
          now(),
          JSON.stringify(printer),
        )!;
      this.#sql.run(
        "UPDATE builds SET job = ?, source = ?, ended_at = NULL, outcome = NULL WHERE id = ?",
        JSON.stringify(job),
        source,
        id,
      );
      if (setup) this.#addSetup(id, job, setup);
      this.#lock(id);
      return id;
    });
  }

  /** Without an outcome, the monitor is leaving a build whose end it has not seen. */
  endBuild(id: number, outcome: Outcome | null = null): void {
    try {
      this.#sql.update("UPDATE builds SET ended_at = ?, outcome = ? WHERE id = ?", now(), outcome, id);
    } finally {
      this.#locks.get(id)?.release();
      this.#locks.delete(id);
    }
  }

  /** A folder tells its parts and its height only as it grows. */
  setJob(id: number, job: Job): void {
    this.#sql.update("UPDATE builds SET job = ? WHERE id = ?", JSON.stringify(job), id);
  }

  /** Records what the printer says, with what its operator has done since it last did. */
  setPrinterStatus(id: number, status: PrinterStatus, actions: OperatorAction[] = []): void {
    this.#sql.write(() => {
      this.#sql.run("UPDATE builds SET printer = ? WHERE id = ?", JSON.stringify(status), id);
      for (const { at, layer, action, part, dose, exposure } of actions)
        this.#sql.run(
          "INSERT INTO operator_actions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
          id,
          at,
          layer,
          action,
          part,
          dose,
          exposure,
        );
    });
  }

  /** Sets these keys of the build's free JSON, and keeps its others. */
  setExtra(id: number, extra: Record<string, unknown>): void {
    this.#sql.write(() => {
      const merged = { ...this.build(id)?.extra, ...extra };
      this.#sql.run("UPDATE builds SET extra = ? WHERE id = ?", JSON.stringify(merged), id);
    });
  }

  /** Records a result whole or not at all. A moment that is here already keeps its first result. */
  addResult(id: number, result: FrameResult, evidence: Evidence = {}): void {
    this.#sql.write(() => insertResult(this.#sql, id, result, evidence));
  }

  /** Keeps a moment's pictures, one for each lamp. A moment that has both pictures and a result keeps those. */
  addPictures(id: number, moment: Moment, pictures: Picture[]): Promise<void> {
    return this.#pictures.add(id, moment, pictures);
  }

  /** Newest first. */
  builds(): StoredBuild[] {
    return this.#builds("ORDER BY builds.id DESC");
  }

  /** The newest builds, in brief. */
  list(limit = -1): ListedBuild[] {
    return this.#sql
      .all<Row<Omit<ListedBuild, "live"> & Pick<StoredBuild, "endedAt">>>(
        `SELECT id, job, source, started_at AS startedAt, ended_at AS endedAt, outcome, printer, ${LAST_LAYER},
           (SELECT json_group_array(DISTINCT state ->> 'kind') FROM incidents WHERE build_id = builds.id) AS kinds
         FROM builds ORDER BY id DESC LIMIT ?`,
        limit,
      )
      .map(({ endedAt, ...row }) => ({
        ...row,
        job: JSON.parse(row.job),
        printer: JSON.parse(row.printer),
        kinds: JSON.parse(row.kinds),
        live: this.#isLive(row.id, endedAt),
      }));
  }

  build(id: number): StoredBuild | undefined {
    return this.#builds("WHERE builds.id = ?", id)[0];
  }

  /** The build that the machine calls by this name, which is `job.build`. */
  buildOfRun(build: string): StoredBuild | undefined {
    return this.#builds("WHERE build = ?", build)[0];
  }

  /** Oldest first. */
  setups(id: number): StoredSetup[] {
    return this.#sql
      .all<Row<StoredSetup>>(
        `SELECT began_at AS beganAt, after_layer AS afterLayer, model, policy, calibration,
           shows_chamber AS showsChamber FROM setups WHERE build_id = ? ORDER BY id`,
        id,
      )
      .map((row) => ({
        ...row,
        model: JSON.parse(row.model),
        policy: JSON.parse(row.policy),
        calibration: JSON.parse(row.calibration),
        showsChamber: row.showsChamber === 1,
      }));
  }

  /** A build's results in the order in which they came, from after a cursor. */
  results(id: number, { after = 0, limit = -1 }: { after?: number; limit?: number } = {}): StoredResult[] {
    return selectResults(this.#sql, "WHERE build_id = ? AND id > ? ORDER BY id LIMIT ?", id, after, limit);
  }

  /** The same, read as they are asked for, so that only a few are in memory at a time. */
  *eachResult(id: number, after = 0): Generator<StoredResult, void> {
    for (let count = BATCH; count === BATCH;) {
      const results = this.results(id, { after, limit: BATCH });
      yield* results;
      [after, count] = [results.at(-1)?.cursor ?? after, results.length];
    }
  }

  result(id: number, { layer, phase, attempt }: LooseMoment): StoredResult | undefined {
    return selectResults(this.#sql, AT_MOMENT, id, layer, phase, attempt ?? null)[0];
  }

  /** Each result with its masks and its reference. */
  *wholeResults(id: number): Generator<WholeResult, void> {
    for (const result of this.eachResult(id)) yield withMasks(this.#sql, result);
  }

  /** The masks of a layer in one phase; of its last attempt, unless another is named. */
  masks(id: number, { layer, phase, attempt }: LooseMoment): StoredMasks {
    const query = `SELECT id AS cursor FROM results ${AT_MOMENT}`;
    const [row] = this.#sql.all<{ cursor: number }>(query, id, layer, phase, attempt ?? null);
    const masks = selectMasks(this.#sql, row?.cursor ?? 0);
    return { ...masks, reference: masks.reference ?? new Uint16Array() };
  }

  /** The latest state of each, oldest first. */
  incidents(id: number): Incident[] {
    return this.#sql
      .all<{ state: string }>("SELECT state FROM incidents WHERE build_id = ? ORDER BY id", id)
      .map(({ state }) => JSON.parse(state));
  }

  /** Oldest first. Those of a reanalysis are its original's. */
  operatorActions(id: number): OperatorAction[] {
    return this.#sql.all<OperatorAction>(
      `SELECT at, layer, action, part, dose, exposure FROM operator_actions
       WHERE build_id = (SELECT coalesce(original_id, id) FROM builds WHERE id = ?) ORDER BY id`,
      id,
    );
  }

  /** The kept pictures of one moment, by lamp. */
  pictures(id: number, moment: Moment): StoredPicture[] {
    return this.#pictures.at(id, moment);
  }

  /** How many pictures of one moment were kept. */
  lamps(id: number, moment: Moment): number {
    return this.#pictures.count(id, moment);
  }

  /** The kept picture of this phase that is nearest to a layer, and then to an attempt (by default the last) and a lamp. */
  nearestPicture(id: number, at: PictureQuery): StoredPicture | undefined {
    return this.#pictures.nearest(id, at);
  }

  /** A moment's first picture on the job's grid. Undefined if none was kept, or it came damaged. */
  async bedPicture(id: number, moment: Moment): Promise<GreyImage | undefined> {
    const [picture] = this.pictures(id, moment);
    return picture && this.onGrid(id, picture);
  }

  /** One of a build's pictures on its grid. Undefined if it came damaged. */
  onGrid(id: number, picture: StoredPicture): Promise<GreyImage | undefined> {
    return this.#beds
      .bedOf(picture, picture.calibration, this.build(id)!.job.grid)
      .catch((error: unknown) => {
        if (error instanceof InputError) return undefined;
        throw error;
      });
  }

  /** How many of a build's moments have pictures, and their size. */
  pictureUsage(id: number): { moments: number; bytes: number } {
    return this.#pictures.usage(id);
  }

  /** Deletes the frames that the rule allows, in every build, and returns how many. */
  prune(retention: Retention, nowMs = Date.now()): Promise<number> {
    return this.#pictures.prune(retention, nowMs);
  }

  /** The files of a watched folder that have a result, oldest first. */
  judgedFiles(source: string): JudgedFile[] {
    return this.#sql
      .all<Row<JudgedFile>>(
        `SELECT name, stamp, crc, build_id AS buildId, layer, phase, attempt, judged
         FROM builds JOIN results ON build_id = builds.id JOIN source_files ON result_id = results.id
         WHERE source = ? ORDER BY results.id, name`,
        source,
      )
      .map((row) => ({ ...row, judged: row.judged === 1 }));
  }

  /** Leaves a build's files to be judged afresh, in another build. */
  forgetFiles(id: number): void {
    this.#sql.update(
      "DELETE FROM source_files WHERE result_id IN (SELECT id FROM results WHERE build_id = ?)",
      id,
    );
  }

  /** The oldest alarm from this source that has yet to reach the webhook. */
  nextAlarm(source: string): { id: number; body: string } | undefined {
    return this.#sql.all<{ id: number; body: string }>(
      "SELECT outbox.id, body FROM outbox JOIN builds ON builds.id = build_id WHERE source = ? ORDER BY 1 LIMIT 1",
      source,
    )[0];
  }

  dropAlarm(id: number): void {
    this.#sql.update("DELETE FROM outbox WHERE id = ?", id);
  }

  /** Builds that this store began and did not end stop being live, and can be carried on later. */
  close(): void {
    for (const lock of this.#locks.values()) lock.release();
    this.#locks.clear();
    this.#sql.close();
  }

  #builds(clause: string, ...values: (number | string)[]): StoredBuild[] {
    return this.#sql.all<Row<Omit<StoredBuild, "live">>>(`${BUILDS} ${clause}`, ...values).map((row) => ({
      ...row,
      job: JSON.parse(row.job),
      model: JSON.parse(row.model),
      policy: JSON.parse(row.policy),
      printer: JSON.parse(row.printer),
      extra: JSON.parse(row.extra),
      live: this.#isLive(row.id, row.endedAt),
    }));
  }

  #isLive(id: number, endedAt: string | null): boolean {
    return endedAt === null && (this.#locks.has(id) || WriterLock.isHeld(this.#lockFile(id)));
  }

  #addSetup(id: number, { calibration }: Job, { model, policy, showsChamber }: Setup): void {
    const last = this.setups(id).at(-1);
    const texts = [model, policy, calibration].map((value) => JSON.stringify(value));
    const [before, after] = [
      [last?.model, last?.policy, last?.calibration],
      texts.map((text) => JSON.parse(text)),
    ];
    if (last?.showsChamber === showsChamber && isDeepStrictEqual(before, after)) return;
    this.#sql.run(
      `INSERT INTO setups VALUES
       (NULL, ?, ?, (SELECT coalesce(max(layer), 0) FROM results WHERE build_id = ?), ?, ?, ?, ?)`,
      id,
      now(),
      id,
      ...texts,
      Number(showsChamber),
    );
  }

  #lock(id: number): void {
    if (this.#locks.has(id)) return;
    if (WriterLock.isHeld(this.#lockFile(id))) {
      throw new BedtwinError(
        "build-in-use",
        `Another monitor is recording this build in ${this.folder}. Stop it, or choose another --store.`,
      );
    }
    this.#locks.set(id, new WriterLock(this.#lockFile(id)));
  }

  #lockFile(id: number): string {
    return join(this.folder, `build-${id}.lock`);
  }
}
