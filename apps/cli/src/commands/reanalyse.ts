import type { Reanalysis } from "@bedtwin/monitor";
import { Command } from "commander";
import { storeOption } from "../flags.ts";
import { interruption } from "../interrupt.ts";
import { type JsonFlag, log, report } from "../output.ts";
import { type JudgeFlags, withJudgeFlags } from "../settings-flags.ts";
import { progressLine } from "../progress-line.ts";
import { table } from "../table.ts";

interface Flags extends JsonFlag, JudgeFlags {
  store: string;
}

/** Longer lists of changes are left to `--json`. */
const MAX_CHANGE_LINES = 20;

export function reanalyse(): Command {
  const command = new Command("reanalyse")
    .alias("reanalyze")
    .description("Judge a stored build again, and keep the first result too")
    .argument("<build>", "an id, a job's name or latest")
    .addOption(storeOption())
    .action(async (build: string, flags: Flags) => {
      const signal = interruption();
      const monitor = await import("@bedtwin/monitor");
      const store = monitor.Store.existing(flags.store);
      const progress = progressLine();
      try {
        const done = await monitor
          .reanalyse(store, build, {
            ...flags,
            signal,
            onResult: ({ layer }) => progress.show(`Layer ${layer}`),
          })
          .finally(progress.clear);
        for (const note of done.notes) log(note);
        report(flags, done, asText);
      } finally {
        store.close();
      }
    });
  return withJudgeFlags(command);
}

function asText({ buildId, originalId, frames, framesNotKept, changes }: Reanalysis): string {
  const rows = changes
    .slice(0, MAX_CHANGE_LINES)
    .map(({ layer, phase, before, after, reason }) => [layer, phase, before, after, reason]);
  return [
    ...(rows.length > 0 ? table(["Layer", "Phase", "Before", "Now", "Reason"], rows) : []),
    ...(changes.length > rows.length ? [`and ${changes.length - rows.length} more; see --json`] : []),
    `Judged ${frames - framesNotKept} of build ${originalId}'s ${frames} frames again; verdicts changed: ${changes.length}. Stored as build ${buildId}.`,
  ].join("\n");
}
