import { type Moment, NOTHING, type Spans } from "@bedtwin/scene";
import { type FrameResult, plainDefect } from "../result.ts";
import { type StoreDatabase, now, type Row } from "./connection.ts";
import { packParts, packSpans, unpackParts, unpackSpans } from "./packing.ts";
import type { ResultAttachments, LooseMoment, StoredResult, WholeResult } from "./records.ts";

type Columns = "cursor" | keyof Moment | "recordedAt" | "judged" | "late" | "fault" | "action" | "reason";
type ResultRow = Row<Pick<StoredResult, Columns | "defects">> & {
  details: string;
  partFields: string;
  parts: ArrayBuffer;
};

const BATCH = 200;
const ROLES = ["reference", "observed", "defect"] as const;
type Role = (typeof ROLES)[number];

const RESULTS = `SELECT id AS cursor, layer, phase, attempt, recorded_at AS recordedAt, judged, late, fault, action,
  reason, defects, details, part_fields AS partFields, parts FROM results`;
const AT_MOMENT = `WHERE build_id = ? AND layer = ? AND phase = ? AND attempt = coalesce(?, attempt)
  ORDER BY attempt DESC LIMIT 1`;

/** Call this within a transaction. A moment that is here already keeps its first result. */
export function insertResult(
  sql: StoreDatabase,
  id: number,
  result: FrameResult,
  evidence: ResultAttachments,
): void {
  const { layer, phase, attempt, judged, action, reason, defects, parts, observed, ...details } = result;
  const { reference, late = false, fault = null, files = [], alarms = [], takenAt } = evidence;
  const resultId = sql.run(
    `INSERT INTO results
       (build_id, layer, phase, attempt, recorded_at, judged, late, fault, action, reason, defects, details, part_fields, parts)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
    id,
    layer,
    phase,
    attempt,
    now(),
    Number(judged),
    Number(late),
    fault,
    action,
    reason,
    JSON.stringify(defects.map(plainDefect)),
    JSON.stringify({ ...details, takenAt }),
    ...packParts(parts),
  );
  if (resultId === undefined) return;

  const addMask = (role: Role, position: number, spans: Spans): void =>
    void sql.run("INSERT INTO masks VALUES (?, ?, ?, ?)", resultId, role, position, packSpans(spans));
  if (reference) addMask("reference", 0, reference);
  if (observed.length > 0) addMask("observed", 0, observed);
  defects.forEach(({ spans }, position) => addMask("defect", position, spans));
  for (const incident of details.incidents)
    sql.run(
      "INSERT OR REPLACE INTO incidents VALUES (?, ?, ?, ?)",
      id,
      incident.id,
      incident.kind,
      JSON.stringify(incident),
    );
  for (const { name, stamp, crc } of files)
    sql.run("INSERT INTO source_files VALUES (?, ?, ?, ?)", resultId, name, stamp, crc);
  for (const alarm of alarms)
    sql.run("INSERT INTO outbox (build_id, body) VALUES (?, ?)", id, JSON.stringify(alarm));
}

/** In the order in which they came. Each is unpacked only when it is asked for, so few are in memory at a time. */
export function* resultsAfter(
  sql: StoreDatabase,
  id: number,
  cursor: number,
  limit = Infinity,
): Generator<StoredResult, void> {
  const query = `${RESULTS} WHERE build_id = ? AND id > ? ORDER BY id LIMIT ?`;
  for (let left = limit; left > 0; left -= BATCH) {
    const rows = sql.all<ResultRow>(query, id, cursor, Math.min(left, BATCH));
    for (const row of rows) yield resultOf(row);
    if (rows.length < BATCH) return;
    cursor = rows.at(-1)!.cursor;
  }
}

export function resultAt(
  sql: StoreDatabase,
  id: number,
  { layer, phase, attempt }: LooseMoment,
): StoredResult | undefined {
  const [row] = sql.all<ResultRow>(`${RESULTS} ${AT_MOMENT}`, id, layer, phase, attempt ?? null);
  return row && resultOf(row);
}

/** The masks of one role, in order. The frame has no reference if it was judged without one. */
export function masksAt(
  sql: StoreDatabase,
  id: number,
  { layer, phase, attempt }: LooseMoment,
  role: Role,
): Spans[] {
  const query = `SELECT spans FROM masks WHERE result_id = (SELECT id FROM results ${AT_MOMENT}) AND role = ? ORDER BY position`;
  return sql
    .all<{ spans: ArrayBuffer }>(query, id, layer, phase, attempt ?? null, role)
    .map(({ spans }) => unpackSpans(spans));
}

export function withMasks(sql: StoreDatabase, id: number, stored: StoredResult): WholeResult {
  const { cursor: _, recordedAt: __, late, fault, takenAt, ...plain } = stored;
  const [[reference], [observed = NOTHING], masks] = ROLES.map((role) => masksAt(sql, id, stored, role));
  const defects = plain.defects.map((defect, at) => ({ ...defect, spans: masks[at] }));
  return { result: { ...plain, defects, observed }, reference, late, fault: fault ?? undefined, takenAt };
}

function resultOf(row: ResultRow): StoredResult {
  return Object.assign(JSON.parse(row.details), {
    cursor: row.cursor,
    layer: row.layer,
    phase: row.phase,
    attempt: row.attempt,
    recordedAt: row.recordedAt,
    judged: row.judged === 1,
    late: row.late === 1,
    fault: row.fault,
    action: row.action,
    reason: row.reason,
    defects: JSON.parse(row.defects),
    parts: unpackParts(row.partFields, row.parts),
  });
}
