import {
  jpegCopies,
  PrinterClient,
  type RecorderHooks,
  type Store,
  type WatchReport,
} from "@bedtwin/monitor";
import type { Remote } from "@bedtwin/runtime";
import { decodeFrame, Rectifier } from "@bedtwin/scene";
import { isStartedByHand, type MonitorChoice } from "../monitors/choice.ts";
import { pictureChooser } from "./pictures.ts";
import type { PrinterApi } from "./printer-child.ts";
import { VerdictResults } from "./verdict-results.ts";

export interface VerdictRecording extends Required<Pick<RecorderHooks, "onStart" | "onResult">> {
  printer: Remote<PrinterApi>;
  address: string;
  store: Store;
  choice: MonitorChoice;
  timeoutS: number;
  signal: AbortSignal;
  /** Hears what a monitor that failed wrote last, such as a traceback. */
  onStderr?(text: string): void;
}

/** Runs a build under a monitor that is not bedtwin's own, and stores what it told the printer. */
export async function recordVerdicts(options: VerdictRecording): Promise<WatchReport> {
  const { printer, address, store, choice, timeoutS, signal, onStart, onResult, onStderr } = options;
  const client = await PrinterClient.connect(address);
  const job = await client.job().finally(() => client.close());
  const { grid, calibration } = job;
  const buildId = store.beginBuild(job, address);
  const timeMs = { rectify: 0, analyse: 0, store: 0 };
  const report: WatchReport = { buildId, job, outcome: null, reason: "", lastLayer: 0, missed: [], timeMs };
  const [results, rectifier, isKept] = [
    new VerdictResults(grid),
    new Rectifier(calibration, grid),
    pictureChooser(),
  ];
  try {
    onStart({ buildId, job, resumedAfter: 0 });
    if (!isStartedByHand(choice)) await printer.startMonitor(choice, timeoutS);
    while (!report.outcome && !signal.aborted) {
      const event = await untilAborted(printer.nextEvent(), signal);
      if ("status" in event) {
        store.setPrinterStatus(buildId, event.status, event.actions);
        Object.assign(report, { outcome: event.outcome ?? null, reason: event.status.reason });
        continue;
      }
      const beganMs = performance.now();
      const result = results.resultOf(event);
      store.addResult(buildId, result, { reference: event.reference });
      const storedMs = performance.now();
      // A frame that the monitor had cropped is left for the page to draw again.
      const isWhole = event.pictures.every(
        ({ width, height }) => width === calibration.widthPx && height === calibration.heightPx,
      );
      if (isKept(job, result) && isWhole) {
        const images = await Promise.all(event.pictures.map((picture) => decodeFrame(picture)));
        const beds = images.map((image) => rectifier.rectify(image));
        await store.pictures.add(buildId, result, await jpegCopies({ beds }));
      }
      timeMs.analyse += event.waitedMs;
      timeMs.store += storedMs - beganMs;
      timeMs.rectify += performance.now() - storedMs;
      report.lastLayer = result.layer;
      onResult(result, { isMissing: false });
    }
    return report;
  } finally {
    store.endBuild(buildId, report.outcome);
    // A printer that has died has no monitor left to stop.
    const stderr = await printer.stopMonitor().catch(() => "");
    if (stderr && !report.outcome && !signal.aborted) onStderr?.(stderr);
  }
}

function untilAborted<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    signal.addEventListener("abort", abort);
    void promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
