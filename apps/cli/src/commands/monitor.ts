import type { SettingFlags } from "@bedtwin/monitor";
import type { Moment, Outcome } from "@bedtwin/scene";
import { Command } from "commander";
import { storeOption } from "../flags.ts";
import { interruption } from "../interrupt.ts";
import type { VerdictCounts } from "../monitor-log.ts";
import { type JsonFlag, log, report } from "../output.ts";
import { withFrameFlags, withJudgeFlags } from "../settings-flags.ts";
import { progressLine } from "../progress-line.ts";
import { printable, tally } from "../table.ts";

interface Flags extends JsonFlag, SettingFlags {
  store: string;
  observeOnly?: boolean;
  once?: boolean;
}

interface Watched {
  buildId: number;
  name: string;
  outcome: Outcome | null;
  reason: string;
  lastLayer: number;
  /** Those of this monitor alone. */
  verdicts: VerdictCounts;
  missed: Moment[];
}

export function monitor(): Command {
  const command = new Command("monitor")
    .description("Judge and store the builds of a printer or a folder")
    .argument(
      "<source>",
      "an address such as opc.tcp://127.0.0.1:4840, or a folder that a machine writes frames to",
    )
    .option(
      "--node-map <file>",
      "where a machine that is not a bedtwin printer keeps its layer, phase and frames",
    )
    .addOption(storeOption())
    .option("--observe-only", "record verdicts and send none")
    .option("--once", "end with the printer's build, or with the frames that the folder holds")
    .addHelpText("after", "\nA login comes from BEDTWIN_USER and BEDTWIN_PASSWORD in the environment.")
    .action(async (source: string, flags: Flags) => {
      const signal = interruption();
      const { tuneHeapForFrames } = await import("@bedtwin/runtime");
      tuneHeapForFrames();
      const { readSettings, watchSource } = await import("@bedtwin/monitor");
      const { monitorLog } = await import("../monitor-log.ts");
      const { store, observeOnly, once } = flags;
      const config = await readSettings(flags);
      for (const note of config.plan?.notes ?? []) log(note);
      const { verdicts, ...narration } = monitorLog(store);
      const watched = await watchSource(source, {
        ...config,
        store,
        observeOnly,
        once,
        ...narration,
        signal,
      }).finally(progressLine().clear);
      const builds = watched.map(({ buildId, job, outcome, reason, lastLayer, missed }): Watched => {
        return {
          buildId,
          name: job.name,
          outcome,
          reason,
          lastLayer,
          verdicts: verdicts.get(buildId)!,
          missed,
        };
      });
      report(
        flags,
        { store: flags.store, builds },
        () => builds.map((build) => lineOf(build, flags.store)).join("\n") || "Nothing new was judged.",
      );
    });
  return withJudgeFlags(withFrameFlags(command));
}

function lineOf({ buildId, name, outcome, lastLayer, verdicts }: Watched, store: string): string {
  const ending = `${outcome ?? "watched"} ${outcome ? "at" : "to"} layer ${lastLayer}`;
  return printable(
    `${name}, ${ending}: ${tally(verdicts) || "nothing new"}. Stored as build ${buildId} in ${store}.`,
  );
}
