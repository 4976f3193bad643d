import type { WatchOptions } from "@bedtwin/monitor";
import { type Action, commandLine } from "@bedtwin/scene";
import { DEFAULT_STORE } from "./flags.ts";
import { log } from "./output.ts";
import { statusLine } from "./printer-status.ts";
import { progressLine } from "./progress-line.ts";
import { printable } from "./table.ts";

export type VerdictCounts = Record<Action | "unjudged" | "missing", number>;

export interface MonitorLog extends Pick<
  WatchOptions,
  "onStart" | "onResult" | "onEnd" | "onStatus" | "onNote"
> {
  /** By build. */
  verdicts: Map<number, VerdictCounts>;
}

/** Logs each change in the monitor's verdicts, and counts them. */
export function monitorLog(store: string): MonitorLog {
  const progress = progressLine();
  const verdicts = new Map<number, VerdictCounts>();
  const lastSaid = new Map<string, string>();
  let counts: VerdictCounts;
  let layerCount = 0;
  let lastState = "building";
  const say = (line: string): void => {
    progress.clear();
    log(printable(line));
  };
  const inStore = store === DEFAULT_STORE ? [] : ["--store", store];
  return {
    verdicts,
    onNote: say,
    onStart({ buildId, job, resumedAfter }) {
      counts = verdicts.get(buildId) ?? {
        continue: 0,
        alarm: 0,
        recoat: 0,
        pause: 0,
        unjudged: 0,
        missing: 0,
      };
      verdicts.set(buildId, counts);
      lastSaid.clear();
      [layerCount, lastState] = [job.layerCount, "building"];
      const where = job.machine === "folder" ? "" : ` on ${job.machine}, ${layerCount} layers,`;
      say(
        `Watching ${job.name}${where} as build ${buildId}.${resumedAfter ? ` Carrying on from layer ${resumedAfter}.` : ""}`,
      );
    },
    onResult({ layer, phase, judged, action, reason, suggestion, defects, notify }, { file, isMissing }) {
      const verdict = judged ? action : "unjudged";
      counts[isMissing ? "missing" : verdict]++;
      // Missing frames were already logged as a note.
      if (isMissing && notify.length === 0) return;
      const gist = judged
        ? [action, ...new Set(defects.map(({ kind }) => kind))].join()
        : `${file} ${reason}`;
      if (notify.length > 0 || (verdict !== "continue" && gist !== lastSaid.get(phase))) {
        const where = file && !reason.includes(file) ? ` (${file})` : "";
        say(`Layer ${layer}${where}, ${verdict}: ${reason} ${notify.length > 0 ? suggestion : ""}`.trim());
        for (const other of notify.filter((notice) => notice.reason !== reason))
          say(`Layer ${layer}${where}, ${other.action}: ${other.reason} ${other.suggestion}`);
      }
      lastSaid.set(phase, gist);
      progress.show(`Layer ${layer} of ${Math.max(layer, layerCount)}`);
    },
    onEnd({ buildId, outcome, lastLayer }) {
      const report = commandLine("report", buildId, ...inStore);
      say(
        `Build ${buildId} ${outcome ? "ended" : "was left"} at layer ${lastLayer}. To write its report: ${report}`,
      );
    },
    onStatus({ state, layer, reason }) {
      const how = state === "paused" ? ` Answer in "${commandLine("view", ...inStore)}".` : "";
      if (state !== "building" || lastState !== "building") say(statusLine(state, layer, reason) + how);
      lastState = state;
    },
  };
}
