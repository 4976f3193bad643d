import { InputError } from "@bedtwin/scene";
import type Database from "libsql";

/** "BEDT", which marks the file as ours. */
const APPLICATION_ID = 0x42454454;

/** Step N takes a store from version N to N + 1. Users keep their stores: add steps, and never edit one. */
const MIGRATIONS = [
  `CREATE TABLE builds (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     build TEXT NOT NULL UNIQUE,
     original_id INTEGER REFERENCES builds,
     source TEXT NOT NULL,
     started_at TEXT NOT NULL,
     ended_at TEXT,
     outcome TEXT,
     printer TEXT NOT NULL,
     job TEXT NOT NULL
   ) STRICT;

   CREATE TABLE extras (
     build_id INTEGER PRIMARY KEY REFERENCES builds ON DELETE CASCADE,
     revision INTEGER NOT NULL,
     extra TEXT NOT NULL
   ) STRICT;

   CREATE TABLE setups (
     id INTEGER PRIMARY KEY,
     build_id INTEGER NOT NULL REFERENCES builds ON DELETE CASCADE,
     began_at TEXT NOT NULL,
     after_layer INTEGER NOT NULL,
     model TEXT NOT NULL,
     policy TEXT NOT NULL,
     calibration TEXT NOT NULL,
     shows_chamber INTEGER NOT NULL
   ) STRICT;
   CREATE INDEX setups_by_build ON setups (build_id);

   CREATE TABLE results (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     build_id INTEGER NOT NULL REFERENCES builds ON DELETE CASCADE,
     layer INTEGER NOT NULL,
     phase TEXT NOT NULL,
     attempt INTEGER NOT NULL,
     recorded_at TEXT NOT NULL,
     judged INTEGER NOT NULL,
     late INTEGER NOT NULL,
     fault TEXT,
     action TEXT NOT NULL,
     reason TEXT NOT NULL,
     defects TEXT NOT NULL,
     details TEXT NOT NULL,
     part_fields TEXT NOT NULL,
     parts BLOB NOT NULL
   ) STRICT;
   CREATE UNIQUE INDEX results_by_moment ON results (build_id, layer, phase, attempt);
   CREATE INDEX results_in_order ON results (build_id, id);

   CREATE TABLE masks (
     result_id INTEGER NOT NULL REFERENCES results ON DELETE CASCADE,
     role TEXT NOT NULL,
     position INTEGER NOT NULL,
     spans BLOB NOT NULL,
     PRIMARY KEY (result_id, role, position)
   ) STRICT;

   CREATE TABLE incidents (
     build_id INTEGER NOT NULL REFERENCES builds ON DELETE CASCADE,
     id INTEGER NOT NULL,
     kind TEXT NOT NULL,
     state TEXT NOT NULL,
     PRIMARY KEY (build_id, id)
   ) STRICT;
   CREATE INDEX incidents_by_kind ON incidents (build_id, kind, id);

   CREATE TABLE operator_actions (
     id INTEGER PRIMARY KEY,
     build_id INTEGER NOT NULL REFERENCES builds ON DELETE CASCADE,
     at TEXT NOT NULL,
     layer INTEGER NOT NULL,
     action TEXT NOT NULL,
     part INTEGER,
     dose REAL,
     exposure REAL
   ) STRICT;
   CREATE INDEX operator_actions_by_build ON operator_actions (build_id);

   CREATE TABLE pictures (
     id INTEGER PRIMARY KEY,
     build_id INTEGER NOT NULL REFERENCES builds ON DELETE CASCADE,
     setup_id INTEGER REFERENCES setups,
     layer INTEGER NOT NULL,
     phase TEXT NOT NULL,
     attempt INTEGER NOT NULL,
     lamp INTEGER NOT NULL,
     format TEXT NOT NULL,
     rectified INTEGER NOT NULL,
     width INTEGER NOT NULL,
     height INTEGER NOT NULL,
     file TEXT NOT NULL,
     bytes INTEGER NOT NULL,
     kept_at TEXT NOT NULL
   ) STRICT;
   CREATE UNIQUE INDEX pictures_by_moment ON pictures (build_id, phase, layer, attempt, lamp);

   CREATE TABLE source_files (
     result_id INTEGER NOT NULL REFERENCES results ON DELETE CASCADE,
     name TEXT NOT NULL,
     stamp TEXT NOT NULL,
     crc INTEGER NOT NULL,
     PRIMARY KEY (result_id, name)
   ) STRICT;

   CREATE TABLE outbox (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     build_id INTEGER NOT NULL REFERENCES builds ON DELETE CASCADE,
     body TEXT NOT NULL
   ) STRICT;`,

  `CREATE TABLE reviews (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     build_id INTEGER NOT NULL REFERENCES builds ON DELETE CASCADE,
     at TEXT NOT NULL,
     reviewer TEXT NOT NULL,
     undoes INTEGER UNIQUE REFERENCES reviews ON DELETE CASCADE,
     content TEXT NOT NULL
   ) STRICT;
   CREATE INDEX reviews_by_build ON reviews (build_id);`,
];

/** Brings a new or older store up to date. Any other file is refused before a byte of it changes. */
export function migrate(database: Database.Database, file: string): void {
  if (versionOf(database, file) === MIGRATIONS.length) return;
  database.exec("PRAGMA journal_mode = WAL; BEGIN IMMEDIATE");
  // Another process may have done the work while this one waited for the lock.
  for (const step of MIGRATIONS.slice(versionOf(database, file))) database.exec(step);
  database.exec(
    `PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${MIGRATIONS.length}; COMMIT`,
  );
}

function versionOf(database: Database.Database, file: string): number {
  const [{ application, version, tables }] = database
    .prepare(
      `SELECT application_id AS application, user_version AS version,
         (SELECT count(*) FROM sqlite_schema) AS tables
       FROM pragma_application_id, pragma_user_version`,
    )
    .all() as Record<string, number>[];
  if (application !== APPLICATION_ID && (application !== 0 || version !== 0 || tables > 0))
    throw foreign(file);
  if (version > MIGRATIONS.length) {
    throw new InputError(
      "store-too-new",
      `${file} has format ${version}, and this bedtwin reads up to ${MIGRATIONS.length}. Update bedtwin.`,
    );
  }
  return version;
}

export function foreign(file: string): InputError {
  return new InputError("not-a-store", `${file} is not a bedtwin store. Choose another folder with --store.`);
}
