import { once } from "node:events";
import { createRequire } from "node:module";
import { basename, join, resolve } from "node:path";
import type { MissingSetting, SettingFlags } from "@bedtwin/monitor";
import type { Command } from "commander";
import type { AnalysisApi, AnalysisListener } from "../analysis-child.ts";
import { interruption } from "../interrupt.ts";
import { type MonitorFlags, printerOptionsOf, withMonitorFlags } from "../monitor-flags.ts";
import { log, report } from "../output.ts";
import { progressLine } from "../progress-line.ts";
import { givenFrameFlag, judgeChoiceOf, type JudgeFlags, withFrameFlags } from "../settings-flags.ts";
import { printable } from "../table.ts";
import { serveViewer, type ViewerFlags, viewerCommand } from "../viewer-flags.ts";

interface Flags extends ViewerFlags, MonitorFlags, JudgeFlags, Omit<SettingFlags, keyof JudgeFlags> {
  monitor?: string[];
}

export function view(): Command {
  return withFrameFlags(withMonitorFlags(viewerCommand("view"), { isRepeatable: true }))
    .description("Show builds in the browser, and start new ones there")
    .argument(
      "[recording]",
      "a folder of frames or a Peregrine HDF5 file, to judge into the store and show; or a build's archive (.tar)",
    )
    .action(async (path: string | undefined, given: Flags, command: Command) => {
      const signal = interruption();
      const interrupted = once(signal, "abort");
      const { recording, flags } = await resolveRecording(path, given, givenFrameFlag(command));
      const { store } = flags;
      // Each jump of the slider reads a stored frame.
      (await import("@bedtwin/runtime")).tuneHeapForFrames();
      const missing = recording === undefined ? [] : await missingSettings(recording, flags);
      const config = join(store, "configs", `${basename(resolve(recording ?? ""))}.yaml`);
      let onSaved!: () => void;
      const saved = new Promise<void>((done) => (onSaved = done));
      const viewer = await serveViewer(flags, {
        setup:
          missing.length > 0
            ? { recording: recording!, flags, out: config, force: true, onSaved }
            : undefined,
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
        if (missing.length > 0) {
          isAnnounced = true;
          const url = `${viewer.url}#/setup`;
          log(
            `Not yet known: ${missing.map(({ flag }) => flag).join(", ")}. This is the page of "bedtwin setup".`,
          );
          report(flags, { url, store, missing }, () => `Answer a few questions on the frames at ${url}`);
          await Promise.race([saved, interrupted]);
          signal.throwIfAborted();
          log(`Wrote ${config}. Give it with --config, and you will not be asked again.`);
        }
        // The new config holds the flags too, as the page may have changed them.
        const settings = missing.length > 0 ? { config, store, device: flags.device } : flags;
        if (recording !== undefined) await judge(recording, settings, announce, interrupted);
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

/** A store also contains images, but it is opened as a store and not as a folder of frames. */
async function resolveRecording(
  path: string | undefined,
  flags: Flags,
  folderFlag: string | undefined,
): Promise<{ recording?: string; flags: Flags }> {
  const [{ Store }, { isArchive, unpackArchive }, { InputError }] = await Promise.all([
    import("@bedtwin/monitor"),
    import("@bedtwin/monitor/review"),
    import("@bedtwin/scene"),
  ]);
  if (path !== undefined && !Store.isIn(path) && !isArchive(path)) return { recording: path, flags };
  if (folderFlag)
    throw new InputError("no-recording", `${folderFlag} is for a recording. Name a folder of frames too.`);
  const isPacked = path !== undefined && !Store.isIn(path);
  const store = isPacked ? await unpackArchive(path, join(flags.store, "archives")) : (path ?? flags.store);
  return { flags: { ...flags, store } };
}

async function missingSettings(path: string, flags: Flags): Promise<MissingSetting[]> {
  const [{ openRecording, readSettings }, { fileTableOf }] = await Promise.all([
    import("@bedtwin/monitor"),
    import("@bedtwin/monitor/setup"),
  ]);
  const recording = await openRecording(path, await readSettings(flags), [flags.store]);
  recording.close();
  return fileTableOf(recording).missing;
}

async function judge(
  recording: string,
  flags: SettingFlags & { store: string },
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
