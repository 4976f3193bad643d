import { decodeFrame, type GreyImage, InputError, type Outcome, Rectifier } from "@bedtwin/scene";
import { Analyser, unjudged } from "./analysis/analyser.ts";
import { loadSegmenter } from "./model/load.ts";
import type { Segmenter } from "./model/segmenter.ts";
import { followStatus } from "./opcua/follow-status.ts";
import { type LiveStatus, PrinterClient, type ReceivedFrame } from "./opcua/printer-client.ts";
import type { FrameResult, Job } from "./result.ts";
import type { Picture } from "./store/records.ts";
import type { Store } from "./store/store.ts";

/** One moment of a build, once it has been judged. */
export interface Sighting {
  job: Job;
  /** As they came, one for each lamp. The first is the one that was analysed. */
  frames: ReceivedFrame[];
  bed: GreyImage;
  result: FrameResult;
}

export interface WatchOptions {
  address: string;
  store: Store;
  /** By default, the shipped model. */
  segmenter?: Segmenter;
  /** Record verdicts, and send none. */
  observeOnly?: boolean;
  /** Aborting it leaves the build, with all that was seen so far stored. */
  signal?: AbortSignal;
  /** Chooses the pictures to store. By default, every frame as it came. */
  pictures?(sighting: Sighting): Picture[] | Promise<Picture[]>;
  onStart?(info: { buildId: number; job: Job }): void;
  /** Called once the result is in the store. */
  onResult?(result: FrameResult): void;
  onStatus?(status: LiveStatus): void;
}

export interface WatchReport {
  buildId: number;
  job: Job;
  /** Null if the watch was aborted before the build ended. */
  outcome: Outcome | null;
  /** Why the build ended early; empty if it did not. */
  reason: string;
  timeMs: { rectify: number; analyse: number; store: number };
}

/** Judges and stores a printer's build, from the present moment until it ends or the signal is aborted. */
export async function watchPrinter(options: WatchOptions): Promise<WatchReport> {
  const { address, store, signal } = options;
  const segmenter = options.segmenter ?? (await loadSegmenter());
  const printer = await PrinterClient.connect(address);
  const hangUp = (): void => void printer.close();
  let report: WatchReport | undefined;
  try {
    const job = await printer.job();
    const timeMs = { rectify: 0, analyse: 0, store: 0 };
    report = { buildId: store.beginBuild(job, address), job, outcome: null, reason: "", timeMs };
    options.onStart?.({ buildId: report.buildId, job });
    signal?.addEventListener("abort", hangUp);
    if (!signal?.aborted) await follow(printer, segmenter, report, options);
    return report;
  } catch (error) {
    // Hanging up fails whichever call was under way.
    if (report && signal?.aborted) return report;
    throw error;
  } finally {
    signal?.removeEventListener("abort", hangUp);
    await printer.close();
    if (report) store.endBuild(report.buildId, report.outcome);
  }
}

/** Follows frames and status side by side. If either fails, the other is ended before the failure is passed on. */
async function follow(
  printer: PrinterClient,
  segmenter: Segmenter,
  report: WatchReport,
  options: WatchOptions,
): Promise<void> {
  const framesEnded = new AbortController();
  const frames = judgeFrames(printer, segmenter, report, options).finally(() => framesEnded.abort());
  const status = followStatus(printer, framesEnded.signal, (heard) => {
    const { state, reason, excluded } = heard;
    options.store.setPrinterStatus(report.buildId, { state, reason, excluded });
    options.onStatus?.(heard);
  });
  try {
    const [, { state, reason }] = await Promise.all([frames, status]);
    if (state !== "building" && state !== "paused") Object.assign(report, { outcome: state, reason });
  } catch (error) {
    await Promise.allSettled([printer.close(), frames, status]);
    throw error;
  }
}

async function judgeFrames(
  printer: PrinterClient,
  segmenter: Segmenter,
  { buildId, job, timeMs }: WatchReport,
  { store, observeOnly, pictures = asReceived, onResult }: WatchOptions,
): Promise<void> {
  const rectifier = new Rectifier(job.calibration, job.grid);
  const analyser = new Analyser(segmenter, job);
  const timed = async <T>(stage: keyof typeof timeMs, work: () => T | Promise<T>): Promise<T> => {
    const startMs = performance.now();
    const value = await work();
    timeMs[stage] += performance.now() - startMs;
    return value;
  };
  let frames: ReceivedFrame[] = [];
  for await (const frame of printer.join({ observeOnly })) {
    frames.push(frame);
    if (frames.length < frame.lampCount) continue;
    const [{ layer, phase, attempt, picture, reference }] = frames;
    const moment = { layer, phase, attempt };
    const bed = await timed("rectify", async () => rectifier.rectify(await decodeFrame(picture))).catch(
      badFrame,
    );
    const result =
      bed instanceof InputError
        ? unjudged(moment, bed.message)
        : await timed("analyse", () => analyser.analyse(moment, bed, reference));
    // The verdict goes first, so that the printer works while the result is stored.
    const sent = observeOnly || printer.sendVerdict({ ...result, build: job.build });
    const stored = timed("store", async () => {
      const kept =
        bed instanceof InputError ? asReceived({ frames }) : await pictures({ job, frames, bed, result });
      await store.addPictures(buildId, moment, kept);
      store.addResult(buildId, result, { reference });
      onResult?.(result);
    });
    await Promise.all([sent, stored]).finally(() => stored);
    frames = [];
  }
}

/** A frame that cannot be read costs its own verdict; any other failure ends the watch. */
function badFrame(error: unknown): InputError {
  if (error instanceof InputError) return error;
  throw error;
}

function asReceived({ frames }: Pick<Sighting, "frames">): Picture[] {
  return frames.map(({ lamp, picture }) => ({ lamp, rectified: false, ...picture }));
}
