import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { BedtwinError } from "@bedtwin/scene";
import { stringify } from "csv-stringify/sync";
import Database from "libsql";
import type { DrillRun, Debrief, DrillResult, FinishedAttempt } from "./api.ts";
import { nameKey } from "./trainee-name.ts";
import { firstOrderOf } from "./watch/watched-build.ts";

/** What is known of an attempt whether or not it was finished. */
export type AttemptRecord = Pick<
  DrillResult,
  "id" | "endedAt" | "trainee" | "drill" | "help" | "seconds" | "seed"
>;

/** Of each run, the frames of this many orders are stored. */
const KEPT_ORDERS = 6;

const COLUMNS: (keyof DrillResult)[] = [
  "trainee",
  "drill",
  "endedAt",
  "help",
  "verdict",
  "score",
  "seconds",
  "firstVisibleLayer",
  "actedLayer",
  "goodParts",
  "bestGoodParts",
  "partsSaved",
  "powderKgSaved",
  "hoursSaved",
  "mistakes",
  "seed",
];

/** The results of drills, in a file of their own in a store's folder. */
export class DrillResults {
  readonly #folder: string;
  readonly #file: string;

  constructor(store: string) {
    this.#folder = store;
    this.#file = join(store, "drills.sqlite");
  }

  /** Without a debrief, the attempt was left unfinished. */
  add(attempt: AttemptRecord, debrief?: Debrief): DrillResult {
    // One person is one row of the class, however they type their name today.
    const trainee = this.list(attempt.trainee)[0]?.trainee ?? attempt.trainee;
    const result = { ...resultOf(attempt, debrief), trainee };
    const values = [result.id, JSON.stringify(result), debrief ? JSON.stringify(abridged(debrief)) : null];
    this.#use((database) => database.prepare("INSERT INTO attempts VALUES (?, ?, ?)").run(values));
    return result;
  }

  /** Oldest first. */
  list(trainee?: string): DrillResult[] {
    const all = this.#select<DrillResult>("SELECT result AS json FROM attempts ORDER BY rowid");
    return trainee === undefined ? all : all.filter((result) => nameKey(result.trainee) === nameKey(trainee));
  }

  has(id: string): boolean {
    return this.#select("SELECT result AS json FROM attempts WHERE id = ?", id).length > 0;
  }

  find(id: string): FinishedAttempt | undefined {
    const both = `'{"result":' || result || ',"debrief":' || debrief || '}'`;
    const sql = `SELECT ${both} AS json FROM attempts WHERE id = ? AND debrief IS NOT NULL`;
    return this.#select<FinishedAttempt>(sql, id)[0];
  }

  #select<T>(sql: string, ...values: string[]): T[] {
    if (!existsSync(this.#file)) return [];
    const rows = this.#use((database) => database.prepare(sql).all(values)) as { json: string }[];
    return rows.map(({ json }) => JSON.parse(json));
  }

  #use<T>(work: (database: Database.Database) => T): T {
    let database: Database.Database | undefined;
    try {
      mkdirSync(this.#folder, { recursive: true });
      database = new Database(this.#file, { timeout: 10_000 });
      database.exec(
        "CREATE TABLE IF NOT EXISTS attempts (id TEXT PRIMARY KEY, result TEXT NOT NULL, debrief TEXT)",
      );
      return work(database);
    } catch (cause) {
      const problem = `Cannot keep results in ${this.#file} (${(cause as Error).message})`;
      throw new BedtwinError("results-unusable", `${problem}. Check it, or choose another --store.`, {
        cause,
      });
    } finally {
      database?.close();
    }
  }
}

/** For a spreadsheet, which needs the BOM to read UTF-8, and must take no name for a formula. */
export function resultsCsv(results: readonly DrillResult[]): string {
  const cast = { boolean: (on: boolean): string => (on ? "on" : "off") };
  return stringify([...results], { header: true, columns: COLUMNS, bom: true, escape_formulas: true, cast });
}

function resultOf(attempt: AttemptRecord, debrief?: Debrief): DrillResult {
  const watch = debrief?.kind === "watch" ? debrief : undefined;
  const saving = watch?.yours.saving;
  const rounded = (value?: number): number | null =>
    value === undefined ? null : Math.round(100 * value) / 100;
  return {
    ...attempt,
    verdict: !debrief ? "left" : debrief.passed ? "passed" : "failed",
    score: debrief?.score ?? null,
    firstVisibleLayer: watch?.firstSign?.layer ?? null,
    actedLayer: (watch && firstOrderOf(watch.yours.deeds)?.layer) ?? null,
    goodParts: watch?.yours.cost.goodParts ?? null,
    bestGoodParts: watch?.best.cost.goodParts ?? null,
    partsSaved: saving?.parts ?? null,
    powderKgSaved: rounded(saving?.powderKg),
    hoursSaved: rounded(saving?.hours),
    mistakes: debrief?.deductions.map(({ why }) => why).join(" ") ?? "",
  };
}

/** Every frame would take megabytes an attempt, so only those of the layers that the debrief names are kept. */
function abridged(debrief: Debrief): Debrief {
  if (debrief.kind === "quiz") return debrief;
  const { firstSign, tellingLayer, yours, best } = debrief;
  // An order is given after a recoat, when the newest frame after exposure is of the layer below.
  const lag = best.film[0].phase === "exposure" ? 1 : 0;
  const ordered = [yours, best].flatMap(({ deeds }) =>
    deeds
      .filter(({ action }) => action !== "pause")
      .slice(0, KEPT_ORDERS)
      .map(({ layer }) => layer - lag),
  );
  const kept = [
    ...ordered,
    firstSign?.layer,
    tellingLayer,
    yours.film.at(-1)?.layer,
    best.film.at(-1)?.layer,
  ];
  const cut = (run: DrillRun): DrillRun => ({
    ...run,
    film: run.film.filter(({ layer }) => kept.includes(layer)),
  });
  return { ...debrief, yours: cut(yours), best: cut(best) };
}
