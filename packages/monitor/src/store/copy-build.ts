import { FAMILY } from "./builds.ts";
import { StoreDatabase } from "./connection.ts";

/** Each table that a copy has, and which of its rows. The alarms that wait for a webhook stay behind. */
const COPIED = {
  builds: `id IN (${FAMILY.replaceAll("FROM builds", "FROM source.builds")})`,
  ...Object.fromEntries(
    ["extras", "setups", "results", "incidents", "operator_actions", "pictures", "reviews"].map((table) => [
      table,
      "build_id IN (SELECT id FROM main.builds)",
    ]),
  ),
  masks: "result_id IN (SELECT id FROM main.results)",
};

/** Writes a new database that holds one build, its reanalyses and its reviews. Returns the frames that it lists. */
export function copyBuild(source: StoreDatabase, id: number, file: string): string[] {
  const copy = new StoreDatabase(file, false);
  try {
    copy.run("ATTACH ? AS source", source.openedFile);
    // `write` would lock the source too, and hold up its monitor.
    copy.run("BEGIN");
    for (const [table, rows] of Object.entries(COPIED)) {
      const values = table === "builds" ? [id] : [];
      copy.run(`INSERT INTO main.${table} SELECT * FROM source.${table} WHERE ${rows}`, ...values);
    }
    copy.run("COMMIT");
    copy.run("DETACH source");
    return copy.all<{ file: string }>("SELECT file FROM pictures").map((row) => row.file);
  } finally {
    copy.close();
  }
}
