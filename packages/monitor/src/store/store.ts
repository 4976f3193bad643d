import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError, NOTHING, type Outcome, type Spans } from "@bedtwin/scene";
import type { FrameResult, Incident, IncidentKind, BuildJob } from "../result.ts";
import { insertAction, insertSetup, OF_ORIGINAL, selectBuilds, selectSetups, upsertBuild } from "./builds.ts";
import { StoreDatabase, now } from "./connection.ts";
import { copyBuild } from "./copy-build.ts";
import { Outbox } from "./outbox.ts";
import { PictureFiles } from "./picture-files.ts";
import type {
  ResultAttachments,
  LooseMoment,
  OperatorAction,
  PrinterStatus,
  JudgingSetup,
  StoredBuild,
  StoredResult,
  StoredJudgingSetup,
  WholeResult,
} from "./records.ts";
import { insertResult, masksAt, resultAt, resultsAfter, withMasks } from "./results.ts";
import { ReviewLog } from "./reviews.ts";
import { SourceFiles } from "./source-files.ts";
import { WriterLocks } from "./writer-locks.ts";

export const DATABASE = "builds.db";

export interface StoreOptions {
  /** What is written could be made again, as a simulated build can, so it need not outlast a power cut. That is faster. */
  isRepeatable?: boolean;
  /** Open it for reading if it is read-only or on a network share, instead of refusing it. */
  mayBeReadOnly?: boolean;
}

/** Builds, results and frames in one folder. Any number of processes may read and write it at once. */
export class Store {
  readonly folder: string;
  readonly pictures: PictureFiles;
  readonly sourceFiles: SourceFiles;
  readonly outbox: Outbox;
  readonly reviews: ReviewLog;
  readonly #sql: StoreDatabase;
  readonly #locks: WriterLocks;

  /** Opens the store in a folder, making both if need be. */
  constructor(folder: string, { isRepeatable = false, mayBeReadOnly }: StoreOptions = {}) {
    this.folder = resolve(folder);
    this.#sql = new StoreDatabase(join(this.folder, DATABASE), !isRepeatable, mayBeReadOnly);
    this.#locks = new WriterLocks(this.folder);
    this.pictures = new PictureFiles(this.folder, this.#sql);
    this.sourceFiles = new SourceFiles(this.#sql);
    this.outbox = new Outbox(this.#sql);
    this.reviews = new ReviewLog(this.#sql);
  }

  /** Opens a store for reading what is in it, so that a mistyped folder is refused and not made. */
  static existing(folder: string): Store {
    if (Store.isIn(folder)) return new Store(folder, { mayBeReadOnly: true });
    throw new InputError("no-store", `There is no store in ${folder}. Name its folder with --store.`);
  }

  static isIn(folder: string): boolean {
    return existsSync(join(folder, DATABASE));
  }

  /** Starts recording a build, or carries on with one that is here already, and returns its id. */
  beginBuild(job: BuildJob, source: string, setup?: JudgingSetup, originalId: number | null = null): number {
    return this.#sql.write(() => {
      const id = upsertBuild(this.#sql, job, source, originalId);
      if (setup) insertSetup(this.#sql, id, job, setup);
      this.#locks.take(id);
      return id;
    });
  }

  /** Without an outcome, the monitor is leaving a build whose end it has not seen. */
  endBuild(id: number, outcome: Outcome | null = null): void {
    try {
      this.#sql.update("UPDATE builds SET ended_at = ?, outcome = ? WHERE id = ?", now(), outcome, id);
    } finally {
      this.#locks.release(id);
    }
  }

  /** Keeps other monitors from recording the same thing, such as a folder, until the returned function is called. */
  lock(name: string): () => void {
    this.#locks.take(name);
    return () => this.#locks.release(name);
  }

  /** A folder tells its parts and its height only as it grows. */
  setJob(id: number, job: BuildJob): void {
    this.#sql.update("UPDATE builds SET job = ? WHERE id = ?", JSON.stringify(job), id);
  }

  /** Records what the printer says, with what its operator has done since it last did. */
  setPrinterStatus(id: number, status: PrinterStatus, actions: OperatorAction[] = []): void {
    this.#sql.write(() => {
      this.#sql.run("UPDATE builds SET printer = ? WHERE id = ?", JSON.stringify(status), id);
      for (const action of actions) insertAction(this.#sql, id, action);
    });
  }

  /** Replaces a build's free JSON, which is for whoever ran it. The monitor never reads it. */
  setExtra(id: number, extra: Record<string, unknown>): void {
    const query =
      "INSERT INTO extras VALUES (?1, 1, ?2) ON CONFLICT DO UPDATE SET revision = revision + 1, extra = ?2";
    this.#sql.update(query, id, JSON.stringify(extra));
  }

  /** Records a result whole or not at all. A moment that is here already keeps its first result. */
  addResult(id: number, result: FrameResult, evidence: ResultAttachments = {}): void {
    this.#sql.write(() => insertResult(this.#sql, id, result, evidence));
  }

  /** Newest first: at most `limit`, and none with an id below `from`. */
  builds({ limit = -1, from = 0 } = {}): StoredBuild[] {
    return selectBuilds(
      this.#sql,
      this.#locks,
      "WHERE builds.id >= ? ORDER BY builds.id DESC LIMIT ?",
      from,
      limit,
    );
  }

  build(id: number): StoredBuild | undefined {
    return selectBuilds(this.#sql, this.#locks, "WHERE builds.id = ?", id)[0];
  }

  /** The build that the machine calls by this name, which is `job.build`. */
  buildOfRun(build: string): StoredBuild | undefined {
    return selectBuilds(this.#sql, this.#locks, "WHERE build = ?", build)[0];
  }

  /** That of a reanalysis is its original's. */
  extra(id: number): Record<string, unknown> {
    const [row] = this.#sql.all<{ extra: string }>(`SELECT extra FROM extras WHERE ${OF_ORIGINAL}`, id);
    return row ? JSON.parse(row.extra) : {};
  }

  /** Oldest first. */
  setups(id: number): StoredJudgingSetup[] {
    return selectSetups(this.#sql, id);
  }

  /** Oldest first. Those of a reanalysis are its original's. */
  operatorActions(id: number): OperatorAction[] {
    const query = `SELECT at, layer, action, part, dose, exposure FROM operator_actions WHERE ${OF_ORIGINAL} ORDER BY id`;
    return this.#sql.all<OperatorAction>(query, id);
  }

  /** A build's results in the order in which they came, from after a cursor. */
  results(id: number, { after = 0, limit = Infinity } = {}): StoredResult[] {
    return [...resultsAfter(this.#sql, id, after, limit)];
  }

  /** The same, read as they are asked for, so that only a few are in memory at a time. */
  eachResult(id: number, after = 0): Generator<StoredResult, void> {
    return resultsAfter(this.#sql, id, after);
  }

  /** Each result with its masks and its reference. */
  *wholeResults(id: number): Generator<WholeResult, void> {
    for (const result of this.eachResult(id)) yield withMasks(this.#sql, id, result);
  }

  result(id: number, moment: LooseMoment): StoredResult | undefined {
    return resultAt(this.#sql, id, moment);
  }

  /** A moment's reference, or the metal that was seen in it. One that was not recorded is empty. */
  mask(id: number, moment: LooseMoment, role: "reference" | "observed"): Spans {
    return masksAt(this.#sql, id, moment, role)[0] ?? NOTHING;
  }

  /** Whether a moment was judged with a reference, be it an empty one. */
  hasReference(id: number, moment: LooseMoment): boolean {
    return masksAt(this.#sql, id, moment, "reference").length > 0;
  }

  /** In the order of the result's defects. */
  defectMasks(id: number, moment: LooseMoment): Spans[] {
    return masksAt(this.#sql, id, moment, "defect");
  }

  /** The latest state of each, oldest first. */
  incidents(id: number): Incident[] {
    return this.#sql
      .all<{ state: string }>("SELECT state FROM incidents WHERE build_id = ? ORDER BY id", id)
      .map(({ state }) => JSON.parse(state));
  }

  /** In the order in which each first came. */
  incidentKinds(id: number): IncidentKind[] {
    const query = "SELECT kind FROM incidents WHERE build_id = ? GROUP BY kind ORDER BY min(id)";
    return this.#sql.all<{ kind: IncidentKind }>(query, id).map(({ kind }) => kind);
  }

  /** Writes a new database of one build, with its reanalyses and reviews. Returns the paths of its frames in this store. */
  copyBuild(id: number, file: string): string[] {
    return copyBuild(this.#sql, id, file);
  }

  /** Builds that this store began and did not end stop being live, and can be carried on later. */
  close(): void {
    this.#locks.releaseAll();
    this.#sql.close();
  }
}
