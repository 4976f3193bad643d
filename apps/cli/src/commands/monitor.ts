import { existsSync } from "node:fs";
import type { WatchOptions } from "@bedtwin/monitor";
import type { Action } from "@bedtwin/scene";
import { Command, Option } from "commander";
import { storeOption } from "../flags.ts";
import { interruption } from "../interrupt.ts";
import { type JsonFlag, log, report } from "../output.ts";
import { statusLine } from "../printer-status.ts";
import { progressLine } from "../progress.ts";

interface Flags extends JsonFlag {
  store: string;
  model?: string;
  observeOnly?: boolean;
  config?: string;
}

export function monitor(): Command {
  return new Command("monitor")
    .description("judge and store a printer's build, frame by frame, until it ends")
    .argument("<source>", "the printer's address, such as opc.tcp://127.0.0.1:4840")
    .addOption(storeOption())
    .option("--model <name|file>", "the model to segment with")
    .option("--observe-only", "record verdicts and send none")
    .addOption(new Option("--config <file>").hideHelp())
    .action(async (source: string, flags: Flags) => {
      const signal = interruption();
      await refuseUnsupported(source, flags);
      const { Store, loadSegmenter, printerAddress, watchPrinter } = await import("@bedtwin/monitor");
      const address = printerAddress(source);
      const segmenter = await loadSegmenter(flags.model);
      const store = new Store(flags.store);
      const { verdicts, ...narration } = narrator(flags.store);
      try {
        const { observeOnly } = flags;
        const watched = await watchPrinter({ address, store, segmenter, observeOnly, signal, ...narration });
        const { buildId, job, outcome, reason } = watched;
        const { lastLayer } = store.build(buildId)!;
        const result = { buildId, build: job.build, name: job.name, outcome, reason, lastLayer, verdicts };
        const ending = outcome
          ? statusLine(outcome, lastLayer, reason)
          : `Left the build at layer ${lastLayer}.`;
        report(flags, result, () => `${ending} Stored as build ${buildId} in ${flags.store}.`);
      } finally {
        progressLine().clear();
        store.close();
      }
    });
}

async function refuseUnsupported(source: string, { config }: Flags): Promise<void> {
  const { InputError } = await import("@bedtwin/scene");
  if (config !== undefined) {
    throw new InputError(
      "unsupported",
      "monitor takes no --config yet. A bedtwin printer needs only its address.",
    );
  }
  if (existsSync(source)) {
    throw new InputError(
      "unsupported",
      `monitor cannot watch a folder yet. Give an opc.tcp:// address, or analyse ${source} with "bedtwin inspect".`,
    );
  }
}

/** Tells the user what changes, and counts the verdicts. */
function narrator(store: string): Pick<WatchOptions, "onStart" | "onResult" | "onStatus"> & {
  verdicts: Record<Action, number>;
} {
  const progress = progressLine();
  const verdicts = { continue: 0, alarm: 0, recoat: 0, pause: 0 };
  const lastSaid = new Map<string, string>();
  let layerCount = 0;
  let isPaused = false;
  const say = (line: string): void => {
    progress.clear();
    log(line);
  };
  return {
    verdicts,
    onStart({ job }) {
      layerCount = job.layerCount;
      say(`Watching ${job.name} on ${job.machine}, ${layerCount} layers.`);
    },
    onResult({ layer, phase, action, reason, defects }) {
      verdicts[action]++;
      const gist = [action, ...new Set(defects.map(({ kind }) => kind))].join();
      if (action !== "continue" && gist !== lastSaid.get(phase)) say(`Layer ${layer}, ${action}: ${reason}`);
      lastSaid.set(phase, gist);
      progress.show(`Layer ${layer} of ${layerCount}`);
    },
    onStatus({ state, layer, reason }) {
      if (state === "paused")
        say(`${statusLine(state, layer, reason)} Resume in "bedtwin view --store ${store}".`);
      else if (isPaused && state === "building") say(statusLine(state, layer, reason));
      isPaused = state === "paused";
    },
  };
}
