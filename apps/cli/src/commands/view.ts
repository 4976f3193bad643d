import { once } from "node:events";
import { createRequire } from "node:module";
import type { SettingFlags } from "@bedtwin/monitor";
import type { Command } from "commander";
import type { AnalysisApi, AnalysisListener } from "../analysis-child.ts";
import { interruption } from "../interrupt.ts";
import { type MonitorFlags, printerOptionsOf, withMonitorFlags } from "../monitor-flags.ts";
import { log, report } from "../output.ts";
import { progressLine } from "../progress.ts";
import { givenFrameFlag, judgeChoiceOf, type JudgeFlags, withFrameFlags } from "../settings-flags.ts";
import { printable } from "../table.ts";
import { serveViewer, type ViewerFlags, viewerCommand } from "../viewer-flags.ts";

interface Flags extends ViewerFlags, MonitorFlags, JudgeFlags, Omit<SettingFlags, keyof JudgeFlags> {
  monitor?: string[];
}

export function view(): Command {
  return withFrameFlags(withMonitorFlags(viewerCommand("view"), { isRepeatable: true }))
    .description("Show builds in the browser, and start new ones there")
    .argument("[recording]", "a folder of frames or a Peregrine HDF5 file, to judge into the store and show")
    .action(async (path: string | undefined, given: Flags, command: Command) => {
      const signal = interruption();
      const interrupted = once(signal, "abort");
      const { recording, flags } = await resolveRecording(path, given, givenFrameFlag(command));
      const { store } = flags;
      const viewer = await serveViewer(flags, {
        ...judgeChoiceOf(flags),
        monitors: flags.monitor,
        ...printerOptionsOf(flags),
      });
      let isAnnounced = false;
      const announce = (buildId?: number): void => {
        if (isAnnounced) return;
        isAnnounced = true;
        const url = buildId === undefined ? viewer.url : `${viewer.url}#/builds/${buildId}`;
        report(flags, { url, store, buildId }, () => `The builds in ${store} are at ${url}`);
      };
      try {
        if (recording !== undefined) await judge(recording, flags, announce, interrupted);
        signal.throwIfAborted();
        announce();
        await interrupted;
      } catch (error) {
        // Ctrl-C kills a child that is still starting.
        if (!signal.aborted) throw error;
      } finally {
        await viewer.close();
      }
      log("The viewer has stopped.");
    });
}

/** A store holds pictures too, but whoever names one means to open it. */
async function resolveRecording(
  path: string | undefined,
  flags: Flags,
  folderFlag: string | undefined,
): Promise<{ recording?: string; flags: Flags }> {
  const [{ Store }, { InputError }] = await Promise.all([
    import("@bedtwin/monitor"),
    import("@bedtwin/scene"),
  ]);
  if (path !== undefined && !Store.isIn(path)) return { recording: path, flags };
  if (folderFlag)
    throw new InputError("no-recording", `${folderFlag} is for a recording. Name a folder of frames too.`);
  return { flags: { ...flags, store: path ?? flags.store } };
}

async function judge(
  recording: string,
  flags: Flags,
  onBuild: (id: number) => void,
  interrupted: Promise<unknown>,
): Promise<void> {
  const { startChild } = await import("@bedtwin/runtime");
  const progress = progressLine();
  const listener: AnalysisListener = {
    onBuild,
    onNote: (note) => log(printable(note)),
    onLayer: (layer) => progress.show(`Judging layer ${layer}`),
  };
  const entry = createRequire(import.meta.url).resolve("#analysis-child");
  const { call, stop } = startChild<AnalysisApi>("monitor", entry, listener);
  void interrupted.then(() => call.interrupt()).catch(() => {});
  await call.analyse(recording, flags.store, flags).finally(stop).finally(progress.clear);
}
