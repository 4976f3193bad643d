import { isDeepStrictEqual } from "node:util";
import type { BuildJob } from "../result.ts";
import { type StoreDatabase, now, type Row, type SqlValue } from "./connection.ts";
import type {
  OperatorAction,
  PrinterStatus,
  JudgingSetup,
  StoredBuild,
  StoredJudgingSetup,
} from "./records.ts";
import type { WriterLocks } from "./writer-locks.ts";

/** The rows of the build that the first value names. A reanalysis shares its original's frames, actions and truth. */
export const OF_ORIGINAL = "build_id = (SELECT coalesce(original_id, id) FROM builds WHERE id = ?1)";

/** The ids of the build that the first value names, of its original, and of all reanalyses of that. */
export const FAMILY = `SELECT id FROM builds
  WHERE coalesce(original_id, id) = (SELECT coalesce(original_id, id) FROM builds WHERE id = ?1)`;

const BUILDS = `SELECT builds.id, original_id AS originalId, job, model, policy, source, started_at AS startedAt,
    ended_at AS endedAt, outcome, printer, coalesce(revision, 0) AS extraRevision,
    (SELECT coalesce(max(layer), 0) FROM results WHERE build_id = builds.id) AS lastLayer
  FROM builds LEFT JOIN setups ON setups.id = (SELECT max(id) FROM setups WHERE build_id = builds.id)
    LEFT JOIN extras ON extras.build_id = coalesce(original_id, builds.id)`;

/** Call this within a transaction. It returns the id of the build, which may have been here already. */
export function upsertBuild(
  sql: StoreDatabase,
  job: BuildJob,
  source: string,
  originalId: number | null,
): number {
  const printer: PrinterStatus = { state: "building", reason: "", excluded: [] };
  // An insert that conflicts would use up an id.
  const id =
    sql.all<{ id: number }>("SELECT id FROM builds WHERE build = ?", job.build).at(0)?.id ??
    sql.run(
      "INSERT INTO builds (build, original_id, job, source, started_at, printer) VALUES (?, ?, '', '', ?, ?)",
      job.build,
      originalId,
      now(),
      JSON.stringify(printer),
    )!;
  sql.run(
    "UPDATE builds SET job = ?, source = ?, ended_at = NULL, outcome = NULL WHERE id = ?",
    JSON.stringify(job),
    source,
    id,
  );
  return id;
}

export function selectBuilds(
  sql: StoreDatabase,
  locks: WriterLocks,
  clause: string,
  ...values: SqlValue[]
): StoredBuild[] {
  return sql.all<Row<Omit<StoredBuild, "live">>>(`${BUILDS} ${clause}`, ...values).map((row) => ({
    ...row,
    job: JSON.parse(row.job),
    model: JSON.parse(row.model),
    policy: JSON.parse(row.policy),
    printer: JSON.parse(row.printer),
    live: row.endedAt === null && locks.isHeld(row.id),
  }));
}

/** Call this within a transaction. It adds nothing if the build is already being judged in this way. */
export function insertSetup(
  sql: StoreDatabase,
  id: number,
  { calibration }: BuildJob,
  { model, policy, showsChamber }: JudgingSetup,
): void {
  const last = selectSetups(sql, id).at(-1);
  const texts = [model, policy, calibration].map((value) => JSON.stringify(value));
  const [before, after] = [
    [last?.model, last?.policy, last?.calibration],
    texts.map((text) => JSON.parse(text)),
  ];
  if (last?.showsChamber === showsChamber && isDeepStrictEqual(before, after)) return;
  sql.run(
    `INSERT INTO setups VALUES
     (NULL, ?1, ?2, (SELECT coalesce(max(layer), 0) FROM results WHERE build_id = ?1), ?, ?, ?, ?)`,
    id,
    now(),
    ...texts,
    Number(showsChamber),
  );
}

export function selectSetups(sql: StoreDatabase, id: number): StoredJudgingSetup[] {
  return sql
    .all<Row<StoredJudgingSetup>>(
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

/** Call this within a transaction. */
export function insertAction(
  sql: StoreDatabase,
  id: number,
  { at, layer, action, part, dose, exposure }: OperatorAction,
): void {
  sql.run(
    "INSERT INTO operator_actions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
    id,
    at,
    layer,
    action,
    part,
    dose,
    exposure,
  );
}
