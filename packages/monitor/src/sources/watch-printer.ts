import { setTimeout as sleep } from "node:timers/promises";
import { BedtwinError, type Calibration, InputError, type Outcome } from "@bedtwin/scene";
import { lostPrinter } from "../opcua/lost-printer.ts";
import { PrinterClient } from "../opcua/printer-client.ts";
import type { Job } from "../result.ts";
import type { WatchReport } from "../watch/recorder.ts";
import { PrinterBuild, type PrinterBuildOptions } from "./printer-build.ts";

export interface PrinterWatchOptions extends Omit<
  PrinterBuildOptions,
  "job" | "source" | "showsChamber" | "originalId"
> {
  address: string;
  /** Replaces the printer's own. */
  calibration?: Calibration;
  /** End with the first build, instead of waiting for the next. */
  once?: boolean;
  /** Wait for a printer that has been lost, instead of failing; true by default. */
  reconnect?: boolean;
  /** Aborting it leaves the build, with all that was seen so far stored. */
  signal?: AbortSignal;
}

const RETRY_MS = 1000;
const WAITING = "Waiting for the printer's next job.";

/** What a printer that restarts, or a line that drops, looks like. The printer may take a while to miss the old line. */
const PASSING = [
  "printer-lost",
  "printer-unreachable",
  "printer-error",
  "not-a-printer",
  "not-joined",
  "monitor-present",
];

/** Judges and stores a printer's builds from the present moment on. A printer that does not answer at first is an error. */
export async function watchPrinter(options: PrinterWatchOptions): Promise<WatchReport[]> {
  const { address, store, signal, once, reconnect = true, onNote } = options;
  const reports: WatchReport[] = [];
  let build: PrinterBuild | undefined;
  let trouble = "";

  async function end(outcome: Outcome | null = null, reason = ""): Promise<void> {
    const { recorder } = build!;
    build = undefined;
    reports.push(await recorder.end(outcome, reason));
  }

  async function attend(printer: PrinterClient, isFirst: boolean): Promise<void> {
    const job = withCalibration(await printer.job(), options.calibration);
    if (build && build.recorder.job.build !== job.build) {
      onNote?.(`The printer has left ${build.recorder.job.name} for another run.`);
      await end();
      if (once) return;
    } else if (build && trouble !== "monitor-present") onNote?.("The printer is back.");
    // A printer goes on showing the build that it has finished.
    if (store.buildOfRun(job.build)?.outcome) return isFirst ? onNote?.(WAITING) : undefined;
    if (signal?.aborted) return;
    build ??= new PrinterBuild({ ...options, job, source: address });
    trouble = "";
    const { state, reason } = await build.follow(printer);
    // A printer that is being switched off ends its frames, and not its build.
    if (state === "building" || state === "paused") throw lostPrinter(address);
    await end(state, reason);
    if (!once) onNote?.(WAITING);
  }

  try {
    for (let isFirst = true; !signal?.aborted; isFirst = false) {
      await whileConnected(address, signal, (printer) => attend(printer, isFirst)).catch((error: unknown) => {
        const code = error instanceof BedtwinError ? error.code : "";
        // Hanging up fails whichever call was under way.
        if (signal?.aborted && PASSING.includes(code)) return;
        const isRefused = isFirst && code !== "printer-lost" && code !== "not-joined";
        if (!reconnect || isRefused || !PASSING.includes(code)) throw error;
        if (build && !trouble) {
          build.status.lost();
          if (code !== "monitor-present")
            onNote?.(`${(error as Error).message} Trying again until it answers.`);
        }
        trouble = code;
      });
      if (once && reports.length > 0) break;
      await sleep(RETRY_MS, undefined, { signal }).catch(() => {});
    }
  } catch (error) {
    // A store that is full cannot take the end either, and the first failure says more.
    if (build) await end().catch(() => {});
    throw error;
  }
  if (build) await end();
  return reports;
}

async function whileConnected(
  address: string,
  signal: AbortSignal | undefined,
  use: (printer: PrinterClient) => Promise<void>,
): Promise<void> {
  const printer = await PrinterClient.connect(address);
  const hangUp = (): void => void printer.close();
  signal?.addEventListener("abort", hangUp);
  try {
    await use(printer);
  } finally {
    signal?.removeEventListener("abort", hangUp);
    await printer.close();
  }
}

function withCalibration(job: Job, calibration = job.calibration): Job {
  const [own, given] = [job.calibration, calibration].map(
    ({ widthPx, heightPx }) => `${widthPx}×${heightPx}`,
  );
  if (own === given) return { ...job, calibration };
  throw new InputError(
    "frame-size",
    `The calibration is for frames of ${given} pixels, and the printer's camera has ${own}. Use this camera's calibration.`,
  );
}
