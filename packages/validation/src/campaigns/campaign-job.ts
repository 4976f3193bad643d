import { existsSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { digestOf, type Job, jobDigest } from "@bedtwin/runtime";
import { InputError } from "@bedtwin/scene";
import { readSavedResult, SUMMARY_FILE } from "./comparison/saved-result.ts";
import { drawBuild, listBuilds, scenarioOf } from "./definition/draw-build.ts";
import { loadCampaign } from "./definition/read.ts";
import { identityOf } from "./digest.ts";
import { junitXml } from "./report/junit.ts";
import { campaignReportPage } from "./report/page.ts";
import type { BuildOutcome } from "./result.ts";
import { summarise, type Validation } from "./summary.ts";
import type { CampaignSetup } from "./tasks.ts";
import { isExternalMonitor, loadMonitor, type MonitorChoice, monitorChoiceOf } from "../monitors/choice.ts";
import { isMissingProgram } from "../monitors/missing-program.ts";

export interface CampaignOptions extends MonitorChoice {
  /** A second monitor, to compare on the same builds. */
  against?: MonitorChoice;
  /** In its place, an earlier result of the same builds: its folder, or its JSON file. */
  againstSaved?: string;
  /** Adds the criterion that the monitor is not significantly worse than that. */
  failIfWorse?: boolean;
  /** Replaces the campaign's own. */
  seed?: number;
  /** Seconds without a verdict after which a monitor has failed; 30 by default. */
  timeoutS?: number;
  /** By default, one under `bedtwin-validation` that is named after all that decides the result. */
  folder?: string;
}

export interface CampaignJob {
  /** For `runJob`. */
  job: Job<CampaignSetup, BuildOutcome[], Validation>;
  folder: string;
  /**
   * Call it once the results have been read. If another run could give others, because a monitor failed or is a
   * program that may change in ways that no digest shows, the folder is then never resumed.
   */
  retire(validation: Validation): void;
}

export const REPORT_FILES = { page: "report.html", json: SUMMARY_FILE, junit: "junit.xml" };

const HOME = "bedtwin-validation";
/** Enough of a sweep to meet most of its mistakes before any build is run. */
const CHECKED_BUILDS = 8;
const RETIRED = join("job", "retired");

/** Reads and checks all that a campaign needs. */
export async function campaignJob(
  source?: string | object,
  options: CampaignOptions = {},
): Promise<CampaignJob> {
  const { against, againstSaved, failIfWorse } = options;
  if (failIfWorse && !against && !againstSaved) {
    const next = "Add --against with a second monitor or a saved result.";
    throw new InputError("bad-flags", `--fail-if-worse has nothing to compare with. ${next}`);
  }
  if (against && againstSaved)
    throw new InputError("bad-flags", "A saved result has its own model and policy. Give it alone.");
  const setup = await setUp(source, options);
  const { campaign, monitors } = setup;
  // Most often it is a saved result that CI did not restore, and a whole campaign would be run against nothing.
  if (against && isExternalMonitor(against) && isMissingProgram(against.monitor!)) {
    const next = "Give --against the folder or the JSON of a finished campaign, or a monitor's command.";
    throw new InputError(
      "bad-monitor",
      `${against.monitor} is neither a saved result nor a program. ${next}`,
    );
  }
  const saved = againstSaved ? readSavedResult(againstSaved, campaign) : undefined;
  const identity = {
    ...(await identityOf(setup)),
    saved: saved && digestOf(JSON.stringify(saved)),
    failIfWorse,
  };
  const isRetired = (path: string): boolean => existsSync(join(path, RETIRED));
  const folder = options.folder ?? defaultFolder(campaign.name, jobDigest(identity), isRetired);
  if (isRetired(folder)) {
    const problem = `${folder} holds a finished campaign, and its monitor may have changed since`;
    throw new InputError("folder-taken", `${problem}. Name a new or empty folder.`);
  }
  const job: Job<CampaignSetup, BuildOutcome[], Validation> = {
    kind: "validate",
    identity,
    worker: createRequire(import.meta.url).resolve("#validate-worker"),
    setup,
    tasks: listBuilds(campaign).map(([{ layers }]) => layers * monitors.length),
    unit: "layers",
    async merge(results, out) {
      const validation = summarise(campaign, monitors, [...results], folder, { saved, failIfWorse });
      await out.write(REPORT_FILES.page, await campaignReportPage(validation, campaign, folder));
      await out.write(REPORT_FILES.junit, junitXml(validation));
      await out.write(REPORT_FILES.json, `${JSON.stringify(validation, null, 1)}\n`);
      return validation;
    },
  };
  const retire = ({ failures, against }: Validation): void => {
    const hasFailed = failures.length > 0 || Boolean(against?.failures.length);
    if (hasFailed || monitors.some(isExternalMonitor)) writeFileSync(join(folder, RETIRED), "");
  };
  return { job, folder, retire };
}

export async function setUp(
  source: string | object | undefined,
  options: CampaignOptions,
): Promise<CampaignSetup> {
  const { against, timeoutS = 30 } = options;
  const loaded = await loadCampaign(source);
  const campaign = { ...loaded, seed: options.seed ?? loaded.seed };
  for (const [sweep, index] of listBuilds(campaign))
    if (index < CHECKED_BUILDS) await scenarioOf(drawBuild(campaign.seed, sweep, index));
  const monitors = (against ? [options, against] : [options]).map(monitorChoiceOf);
  // A model or policy that cannot be used is refused before any worker starts.
  await Promise.all(monitors.map(loadMonitor));
  return { campaign, monitors, timeoutS };
}

/** `HOME/NAME-TAG`, or the first of `…-2`, `…-3` and so on that is not taken. */
export function defaultFolder(name: string, tag: string, isTaken: (path: string) => boolean): string {
  const stem = join(HOME, `${name.replaceAll(/[^\p{L}\p{N}]+/gu, "-").slice(0, 40)}-${tag}`);
  let folder = stem;
  for (let run = 2; isTaken(folder); run++) folder = `${stem}-${run}`;
  return folder;
}
