import { join, parse } from "node:path";
import { checkOutputs, InputError, type Outcome, writeOutput } from "@bedtwin/scene";
import { now } from "../store/connection.ts";
import type { StoredBuild } from "../store/records.ts";
import type { Store } from "../store/store.ts";
import { countLayers, readHistory } from "./history.ts";
import { reportPage } from "./page.ts";
import { judgePart, type PartVerdict } from "./part-verdict.ts";
import { reviewStateOf } from "./review-state.ts";
import { findingsSummary } from "./summary.ts";
import { incidentsCsv, layersCsv } from "./tables.ts";

export interface ReportOptions {
  /** The page, `build-ID.html` by default. A name that ends in `.csv` asks for the tables alone. */
  out?: string;
  /** Also write the tables, beside the page. */
  csv?: boolean;
  /** Replace the files if they exist. */
  force?: boolean;
}

export interface BuildReport {
  build: number;
  name: string;
  outcome: Outcome | null;
  layers: number;
  unjudgedLayers: number;
  incidents: number;
  /** What the monitor found, in a few sentences. */
  summary: string;
  parts: PartVerdict[];
  /** The parts that reviewers have decided on, each with the ids of the pieces that they joined. */
  reviewedParts: { name: string; pieces: number[]; decision: "accept" | "reject"; reviewer: string }[];
  /** What was written. */
  files: string[];
}

/** Writes a stored build's quality report as a page, as CSV, or both. */
export async function writeReport(
  store: Store,
  build: StoredBuild,
  options: ReportOptions = {},
): Promise<BuildReport> {
  const { out = `build-${build.id}.html`, csv = false, force = false } = options;
  const { dir, name, ext } = parse(out);
  const isTable = ext.toLowerCase() === ".csv";
  if (!isTable && !/^\.html?$/i.test(ext)) {
    throw new InputError(
      "bad-output",
      `"${out}" cannot be a report. Name a file that ends in .html or .csv; for a PDF, print the page.`,
    );
  }
  const contents = new Map<string, () => Iterable<string> | Promise<string>>();
  if (!isTable) contents.set(out, () => reportPage(store, history, parts, state, now()));
  if (isTable || csv) {
    contents.set(isTable ? out : join(dir, `${name}.csv`), () => layersCsv(history, parts, state));
    contents.set(join(dir, `${name}.incidents.csv`), () => incidentsCsv(history, state));
  }
  const files = [...contents.keys()];
  checkOutputs(files, force);

  const history = readHistory(store, build);
  const parts = history.parts.map((part) => judgePart(part, history));
  const state = reviewStateOf(history, parts, store.reviews.all(build.id));
  for (const [file, content] of contents) await writeOutput(file, await content(), force);
  return {
    build: build.id,
    name: build.job.name,
    outcome: build.outcome,
    layers: history.layers,
    unjudgedLayers: countLayers(history.unjudged),
    incidents: history.incidents.length,
    summary: findingsSummary(history),
    parts,
    reviewedParts: state.parts.flatMap(({ name: part, pieces, review }) =>
      review ? { name: part, pieces, decision: review.decision, reviewer: review.reviewer } : [],
    ),
    files,
  };
}
