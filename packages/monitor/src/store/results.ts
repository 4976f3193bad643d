import type { Moment, Spans } from "@bedtwin/scene";
import { type FrameResult, plainDefect } from "../result.ts";
import { type Connection, now, type Row, type Value } from "./connection.ts";
import { packSpans, unpackSpans } from "./packing.ts";
import type { Evidence, StoredMasks, StoredResult, WholeResult } from "./records.ts";

type Columns = "cursor" | keyof Moment | "recordedAt" | "judged" | "late" | "fault" | "action" | "reason";
type ResultRow = Row<Pick<StoredResult, Columns | "defects" | "parts">> & { details: string };

/** Call this within a transaction. A moment that is here already keeps its first result. */
export function insertResult(sql: Connection, id: number, result: FrameResult, evidence: Evidence): void {
  const { layer, phase, attempt, judged, action, reason, defects, parts, observed, ...details } = result;
  const { reference, late = false, fault = null, files = [], alarms = [] } = evidence;
  const resultId = sql.run(
    `INSERT INTO results
       (build_id, layer, phase, attempt, recorded_at, judged, late, fault, action, reason, defects, parts, details)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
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
    JSON.stringify(parts),
    JSON.stringify(details),
  );
  if (resultId === undefined) return;

  const addMask = (role: string, position: number, spans: Spans): void =>
    void sql.run("INSERT INTO masks VALUES (?, ?, ?, ?)", resultId, role, position, packSpans(spans));
  if (reference) addMask("reference", 0, reference);
  if (observed.length > 0) addMask("observed", 0, observed);
  defects.forEach(({ spans }, position) => addMask("defect", position, spans));
  for (const incident of details.incidents)
    sql.run("INSERT OR REPLACE INTO incidents VALUES (?, ?, ?)", id, incident.id, JSON.stringify(incident));
  for (const { name, stamp, crc } of files)
    sql.run("INSERT INTO source_files VALUES (?, ?, ?, ?)", resultId, name, stamp, crc);
  for (const alarm of alarms)
    sql.run("INSERT INTO outbox (build_id, body) VALUES (?, ?)", id, JSON.stringify(alarm));
}

export function selectResults(sql: Connection, clause: string, ...values: Value[]): StoredResult[] {
  return sql
    .all<ResultRow>(
      `SELECT id AS cursor, layer, phase, attempt, recorded_at AS recordedAt, judged, late, fault, action, reason,
         defects, parts, details FROM results ${clause}`,
      ...values,
    )
    .map(({ details, ...row }) => ({
      ...row,
      judged: row.judged === 1,
      late: row.late === 1,
      defects: JSON.parse(row.defects),
      parts: JSON.parse(row.parts),
      ...JSON.parse(details),
    }));
}

/** The reference is undefined if the frame was judged without one. */
export function selectMasks(
  sql: Connection,
  cursor: number,
): Omit<StoredMasks, "reference"> & { reference?: Spans } {
  const rows = sql.all<{ role: string; spans: ArrayBuffer }>(
    "SELECT role, spans FROM masks WHERE result_id = ? ORDER BY role, position",
    cursor,
  );
  const ofRole = (role: string): Spans[] =>
    rows.filter((row) => row.role === role).map((row) => unpackSpans(row.spans));
  const [observed = new Uint16Array()] = ofRole("observed");
  return { reference: ofRole("reference")[0], observed, defects: ofRole("defect") };
}

export function withMasks(sql: Connection, stored: StoredResult): WholeResult {
  const { cursor, recordedAt: _, late, fault, ...plain } = stored;
  const masks = selectMasks(sql, cursor);
  const defects = plain.defects.map((defect, at) => ({ ...defect, spans: masks.defects[at] }));
  return {
    result: { ...plain, defects, observed: masks.observed },
    reference: masks.reference,
    late,
    fault: fault ?? undefined,
  };
}
