import type { ReportProgress, WorkOutput } from "@bedtwin/runtime";
import { assessBuild } from "./assess-build.ts";
import { drawBuild, listBuilds, scenarioOf } from "./definition/draw-build.ts";
import type { Campaign } from "./definition/read.ts";
import { mistakesOf } from "./mistakes.ts";
import { replayText } from "./replay.ts";
import type { BuildOutcome } from "./result.ts";
import { loadMonitor, type MonitorChoice } from "../monitors/choice.ts";
import { TestPrinter } from "./trial/test-printer.ts";

/** What every worker is told. */
export interface CampaignSetup {
  campaign: Campaign;
  monitors: MonitorChoice[];
  timeoutS: number;
}

/** A monitor that fails this many builds in a row is not started again, or each would wait out its time. */
const MAX_FAILURES_IN_A_ROW = 3;

/** Returns a worker's task function. The printer and the monitors are reused for all its tasks. */
export async function buildTasks({
  campaign,
  monitors: choices,
  timeoutS,
}: CampaignSetup): Promise<
  (task: number, out: WorkOutput, advance: ReportProgress) => Promise<BuildOutcome[]>
> {
  const builds = listBuilds(campaign);
  const monitors = await Promise.all(choices.map(loadMonitor));
  const failuresInRow = monitors.map(() => 0);
  const rig = new TestPrinter(timeoutS);
  return async (task, out, advance) => {
    const build = drawBuild(campaign.seed, ...builds[task]);
    const { layers, sweep, number, setting } = build;
    const scenario = await scenarioOf(build);

    const attempt = async (at: number): Promise<BuildOutcome> => {
      if (failuresInRow[at] >= MAX_FAILURES_IN_A_ROW)
        return {
          sweep,
          number,
          failure: `was not started, after ${MAX_FAILURES_IN_A_ROW} failures in a row`,
        };
      const trial = await rig.build(scenario, layers, monitors[at], advance);
      failuresInRow[at] = trial.failure ? failuresInRow[at] + 1 : 0;
      if (trial.failure) return { sweep, number, failure: trial.failure };
      const result = { sweep, number, setting, ...assessBuild(trial) };
      if (mistakesOf(result).length === 0) return result;
      const file = `${at === 0 ? "scenarios" : "scenarios-against"}/${sweep.replaceAll(" ", "-")}-${number}.yaml`;
      await out.write(
        file,
        await replayText(trial, `Build ${number} of the sweep "${sweep}", with what was done in it.`),
      );
      return { ...result, file };
    };
    const outcomes: BuildOutcome[] = [];
    for (const at of monitors.keys()) outcomes.push(await attempt(at));
    return outcomes;
  };
}
