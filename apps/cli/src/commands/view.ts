import { once } from "node:events";
import { createRequire } from "node:module";
import type { Phase } from "@bedtwin/scene";
import type { Command } from "commander";
import type { AnalysisApi, AnalysisListener } from "../analysis-child.ts";
import { modelOption, phaseOption, policyOption } from "../flags.ts";
import { interruption } from "../interrupt.ts";
import { log, report } from "../output.ts";
import { progressLine } from "../progress.ts";
import { printable } from "../table.ts";
import { serveViewer, type ViewerFlags, viewerCommand } from "../viewer-flags.ts";

interface Flags extends ViewerFlags {
  phase?: Phase;
  reference?: string;
  config?: string;
  model?: string;
  policy?: string;
}

export function view(): Command {
  return viewerCommand("view")
    .description("show a store's builds, live or finished, in the browser, and start new ones there")
    .argument("[recording]", "a folder of frames or a Peregrine HDF5 file, to judge into the store and show")
    .addOption(phaseOption())
    .option("--reference <dir>", "the recording's planned layers")
    .option("--config <file>", "the monitor's settings for the recording, such as its bed and calibration")
    .addOption(modelOption())
    .addOption(policyOption())
    .action(async (path: string | undefined, given: Flags) => {
      const signal = interruption();
      const interrupted = once(signal, "abort");
      const { recording, flags } = await resolveRecording(path, given);
      const { store, model, policy } = flags;
      const viewer = await serveViewer(flags, { model, policy });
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
): Promise<{ recording?: string; flags: Flags }> {
  const [{ Store }, { InputError }] = await Promise.all([
    import("@bedtwin/monitor"),
    import("@bedtwin/scene"),
  ]);
  if (path !== undefined && !Store.isIn(path)) return { recording: path, flags };
  const unused = (["phase", "reference", "config"] as const).find((name) => flags[name] !== undefined);
  if (unused)
    throw new InputError("no-recording", `--${unused} is for a recording. Name a folder of frames too.`);
  return { flags: { ...flags, store: path ?? flags.store } };
}

async function judge(
  recording: string,
  { store, config: file, phase, reference: references, model, policy }: Flags,
  onBuild: (id: number) => void,
  interrupted: Promise<unknown>,
): Promise<void> {
  const [{ readMonitorConfig }, { startChild }] = await Promise.all([
    import("@bedtwin/monitor"),
    import("@bedtwin/scene"),
  ]);
  const config = file === undefined ? {} : await readMonitorConfig(file);
  const given = Object.entries({ phase, references, model, policy }).filter(
    ([, value]) => value !== undefined,
  );
  // Looking at old frames must raise no alarm and delete nothing.
  const options = {
    ...config,
    ...Object.fromEntries(given),
    store,
    webhook: undefined,
    retention: undefined,
  };
  const progress = progressLine();
  const listener: AnalysisListener = {
    onBuild,
    onNote: (note) => log(printable(note)),
    onLayer: (layer) => progress.show(`Judging layer ${layer}`),
  };
  const entry = createRequire(import.meta.url).resolve("#analysis-child");
  const { call, stop } = startChild<AnalysisApi>("monitor", entry, listener);
  void interrupted.then(() => call.interrupt()).catch(() => {});
  await call.analyse(recording, options).finally(stop).finally(progress.clear);
}
