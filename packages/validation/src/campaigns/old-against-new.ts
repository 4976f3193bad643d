import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type JobOptions, runJob } from "@bedtwin/runtime";
import { BedtwinError } from "@bedtwin/scene";
import { campaignJob } from "./campaign-job.ts";
import { type MeasureName, MEASURES } from "./measures/measures.ts";
import { measureValueText } from "./number-text.ts";
import type { MonitorSummary } from "./summary.ts";

const SHOWN: MeasureName[] = [
  "withinTwoLayers",
  "incidentPrecision",
  "warnedFiveAhead",
  "falseAlarmsPer1000",
  "falsePausesPer1000",
];

/** How two models did on the same builds. */
export interface CampaignScores {
  campaign: string;
  before: Pick<MonitorSummary, "passed" | "measures">;
  after: Pick<MonitorSummary, "passed" | "measures">;
}

/** Runs a campaign with the model that teaching began with and with the new one, and keeps none of its files. */
export async function scoreOnCampaign(
  { before, after, device }: { before: string; after: string; device?: string },
  options: Pick<JobOptions, "signal" | "onProgress"> = {},
  campaign: string | object = "quick",
): Promise<CampaignScores> {
  const folder = await mkdtemp(join(tmpdir(), "bedtwin-campaign-"));
  try {
    const { job } = await campaignJob(campaign, {
      model: after,
      device,
      against: { model: before, device },
      folder,
    });
    const validation = (await runJob(job, { ...options, folder })).merged!;
    const [old, taught] = [validation.against!, validation].map(({ passed, measures }) => ({
      passed,
      measures,
    }));
    return { campaign: validation.campaign, before: old, after: taught };
  } catch (cause) {
    if (!options.signal?.aborted) throw cause;
    const next = `"bedtwin validate quick --model ${after} --against-model ${before}" runs it again`;
    throw new BedtwinError("interrupted", `The campaign was stopped, and the model is whole. ${next}.`, {
      cause,
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** The rows of a table with the columns Old and New. */
export function campaignRows({
  before,
  after,
}: CampaignScores): [title: string, old: string, taught: string][] {
  const row = (title: string, show: (scores: typeof before) => string): [string, string, string] => [
    title,
    show(before),
    show(after),
  ];
  return [
    ...SHOWN.map((name) =>
      row(MEASURES[name].title, ({ measures }) => measureValueText(name, measures[name].value)),
    ),
    row("Passes", ({ passed }) => (passed ? "yes" : "no")),
  ];
}
