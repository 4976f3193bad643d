import { existsSync, readdirSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { defaultWorkers, WorkerPool } from "@bedtwin/runtime";
import { InputError, sumBy, writeOutput } from "@bedtwin/scene";
import { firstOfEach } from "../assess-build.ts";
import { type CampaignOptions, defaultFolder, setUp } from "../campaign-job.ts";
import type { Mistake } from "../mistakes.ts";
import { replayCommand } from "../replay.ts";
import type { CampaignSetup } from "../tasks.ts";
import { monitorName } from "../../monitors/choice.ts";
import type { SearchResults, SearchAssignment, WorstCase } from "./mistake-searcher.ts";

export interface SearchOptions extends Omit<CampaignOptions, "against"> {
  seconds: number;
  workers?: number;
  signal?: AbortSignal;
}

/** A mistake, and the small scenario that shows it. */
export interface FoundMistake extends Mistake {
  file: string;
  replay: string;
}

export interface SearchReport {
  campaign: string;
  monitor: string;
  /** How many were tried. */
  builds: number;
  /** The largest visible fault of each kind that was never found, the largest first. */
  misses: FoundMistake[];
  /** A healthy build that was paused; failing that, one that raised an alarm; or null. */
  healthy: FoundMistake | null;
}

/** Looks for a monitor's worst mistakes among builds like a campaign's, for as long as it is given. */
export async function searchMistakes(
  source: string | object | undefined,
  options: SearchOptions,
): Promise<SearchReport> {
  const { seconds, workers = defaultWorkers(), signal } = options;
  const startMs = Date.now();
  const setup = await setUp(source, options);
  const {
    campaign,
    monitors: [choice],
  } = setup;
  const folder = options.folder ?? defaultFolder(campaign.name, "search", existsSync);
  if (existsSync(folder) && (!statSync(folder).isDirectory() || readdirSync(folder).length > 0))
    throw new InputError("folder-taken", `${folder} is in use. Name a new or empty folder.`);

  // A single worker searches for the two targets one after the other.
  const assignments = Array.from({ length: Math.max(2, workers) }, (_, number): SearchAssignment => ({
    target: number % 2 === 0 ? "miss" : "stop",
    number,
    deadlineMs: startMs + 1000 * seconds * (workers === 1 && number === 0 ? 0.6 : 1),
  }));
  const entry = createRequire(import.meta.url).resolve("#search-worker");
  const pool = new WorkerPool<CampaignSetup, SearchAssignment, SearchResults>(entry, setup, workers);
  signal?.addEventListener("abort", () => void pool.close());
  const results = await Promise.all(assignments.map((assignment) => pool.call(assignment))).finally(() =>
    pool.close(),
  );

  const worstCases = results
    .flatMap((result) => result.worstCases)
    .sort((a, b) => b.weight - a.weight || a.text.length - b.text.length);
  const keep = async ({ mistake, text }: WorstCase): Promise<FoundMistake> => {
    const file = join(
      folder,
      mistake.type === "missed" ? `missed-${mistake.kind}.yaml` : `${mistake.type}.yaml`,
    );
    await writeOutput(file, text, false);
    return { ...mistake, file, replay: replayCommand(file, mistake.layer, choice) };
  };
  const worst = firstOfEach(worstCases, ({ group }) => group);
  const finds = await Promise.all(worst.map(keep));
  return {
    campaign: campaign.name,
    monitor: monitorName(choice),
    builds: sumBy(results, ({ builds }) => builds),
    misses: finds.filter(({ type }) => type === "missed"),
    healthy: finds.find(({ type }) => type !== "missed") ?? null,
  };
}
