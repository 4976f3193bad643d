// An earlier campaign's result, standing in for a second monitor.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "@bedtwin/scene";
import { z } from "zod";
import type { Campaign } from "../definition/read.ts";
import { buildsDigest } from "../digest.ts";
import { MEASURE_NAMES, MEASURES } from "../measures/measures.ts";
import { type BuildOutcome, isFinished } from "../result.ts";
import type { MonitorSummary, Validation } from "../summary.ts";
import { isExternalMonitor } from "../../monitors/choice.ts";

export const SUMMARY_FILE = "summary.json";

export interface SavedResult {
  summary: MonitorSummary;
  results: BuildOutcome[];
}

const list = z.array(z.looseObject({}));
const resultSchema = z.union([
  z.object({ failure: z.string() }),
  z.object({ faults: list, collisions: list, misjudged: list, tallies: z.object({}), saved: z.object({}) }),
]);
const savedSchema = z.object({
  monitor: z.string(),
  criteria: list,
  failures: list,
  measures: z.object({}),
  buildsDigest: z.string(),
  results: z.array(resultSchema),
});

/**
 * Tells a saved result from a monitor's command: it is a folder, or one word that ends in `.json`.
 * A built-in monitor keeps its name beside a folder called the same, such as a clone of bedtwin.
 */
export function isSavedResult(against: string): boolean {
  if (!isExternalMonitor({ monitor: against })) return false;
  if (!existsSync(against)) return /^\S+\.json$/i.test(against);
  return statSync(against).isDirectory() || /\.json$/i.test(against);
}

/** Reads a campaign's folder, its `summary.json`, or what `validate --json` printed. */
export function readSavedResult(path: string, campaign: Campaign): SavedResult {
  const file = existsSync(path) && statSync(path).isDirectory() ? join(path, SUMMARY_FILE) : path;
  const refusal = (problem: string): InputError => new InputError("bad-saved-result", `${file} ${problem}.`);
  if (!existsSync(file)) throw refusal("does not exist. Name the folder or the JSON of a finished campaign");
  const saved = parsed(readFileSync(file));
  if (!savedSchema.safeParse(saved).success || !hasEveryMeasure(saved!))
    throw refusal("is not a result of this version of validate. Run the earlier monitor again to save one");
  const { campaign: name, seed, buildsDigest: digest, results, against: _, ...summary } = saved!;
  if (digest !== buildsDigest(campaign))
    throw refusal(`is of other builds: the campaign ${name} with seed ${seed}. Use the same sweeps and seed`);
  if (!results.some(isFinished))
    throw refusal(
      `has no build to compare with, as ${summary.monitor} finished none. Save a result of one that runs`,
    );
  return { summary: { ...summary, monitor: `${summary.monitor} (saved)` }, results };
}

function parsed(bytes: Buffer): Validation | undefined {
  try {
    // Windows PowerShell redirects output as UTF-16.
    return JSON.parse(new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes));
  } catch {
    return undefined;
  }
}

function hasEveryMeasure({ measures, results }: Validation): boolean {
  return MEASURE_NAMES.every(
    (name) =>
      name in measures &&
      ("tally" in MEASURES[name] || results.filter(isFinished).every(({ tallies }) => name in tallies)),
  );
}
