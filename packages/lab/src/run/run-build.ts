import { setTimeout as sleep } from "node:timers/promises";
import { type FrameResult, PrinterClient, Store, loadJudge, watchPrinter } from "@bedtwin/monitor";
import { BedtwinError, type Outcome } from "@bedtwin/scene";
import type { PartFate, TruthEvent } from "@bedtwin/synth-data";
import { type Finding, findingsOf } from "./finding.ts";
import { pictureKeeper } from "./pictures.ts";
import { PrinterProcess } from "./printer-process.ts";
import { type Look, type Score, scoreFindings } from "./score.ts";

export interface RunOptions {
  /** Replaces the scenario's own. */
  seed?: number;
  /** Build only the first so many layers. */
  layers?: number;
  /** Record verdicts, and act on none. */
  observeOnly?: boolean;
  /** The store's folder; `./bedtwin-data` by default. */
  store?: string;
  /** A model's name or ONNX file; the shipped one by default. */
  model?: string;
  /** A policy's name or file; `default` by default. */
  policy?: string;
  /** Aborting it ends the run with the error `interrupted`. What was seen so far stays in the store. */
  signal?: AbortSignal;
  /** By default, as fast as it goes. */
  layersPerSecond?: number;
  /** A pause waits for an operator, instead of ending the run. */
  attended?: boolean;
  onStart?(info: { buildId: number; address: string; layerCount: number; notes: string[] }): void;
  onResult?(result: FrameResult): void;
}

export interface RunReport {
  name: string;
  seed: number;
  buildId: number;
  layerCount: number;
  layersBuilt: number;
  outcome: Outcome;
  /** Why the build ended early; empty if it did not. */
  reason: string;
  truth: TruthEvent[];
  findings: Finding[];
  /** How many frames the monitor could not judge. */
  unjudgedFrames: number;
  parts: PartFate[];
  score: Score;
  layersPerSecond: number;
  /** `startUp` and `build` add up to the whole run. The stages of `build` overlap where they can. */
  timeMs: Record<"startUp" | "build" | "simulate" | "render" | "rectify" | "analyse" | "store", number>;
}

/** Builds a scenario on a simulated printer, watches it over OPC UA, and scores what the monitor found. */
export async function runBuild(scenario: string | object, options: RunOptions = {}): Promise<RunReport> {
  const { seed, layers, layersPerSecond, attended, signal } = options;
  const printer = new PrinterProcess({ scenario, seed, layers, layersPerSecond, attended });
  const stopPrinter = (): void => void printer.stop();
  signal?.addEventListener("abort", stopPrinter);
  try {
    signal?.throwIfAborted();
    return await watchAndScore(printer, options);
  } catch (error) {
    // A printer that fails knows why; the monitor sees only that the line went dead.
    const isLost = error instanceof BedtwinError && error.code === "printer-lost";
    const cause = isLost
      ? await Promise.race([printer.failure.catch((why) => why), sleep(500, error)])
      : error;
    throw signal?.aborted ? new BedtwinError("interrupted", "The run was interrupted.") : cause;
  } finally {
    signal?.removeEventListener("abort", stopPrinter);
    await printer.stop();
  }
}

async function watchAndScore(printer: PrinterProcess, options: RunOptions): Promise<RunReport> {
  const launchedMs = performance.now();
  const [{ address, notes }, judge] = await Promise.all([
    printer.ready,
    loadJudge(options),
    PrinterClient.prepare(),
  ]);
  // A printer that has failed may still hold the line open, and the monitor would wait on it for ever.
  printer.failure.catch(() => printer.stop());
  const store = new Store(options.store ?? "bedtwin-data");
  try {
    const findings: Finding[] = [];
    const looks: Look[] = [];
    let startedMs = 0;
    const [watched] = await watchPrinter({
      address,
      store,
      judge,
      once: true,
      reconnect: false,
      observeOnly: options.observeOnly,
      signal: options.signal,
      previews: pictureKeeper(),
      onStart(info) {
        startedMs = performance.now();
        options.onStart?.({ buildId: info.buildId, address, layerCount: info.job.layerCount, notes });
      },
      onResult(result) {
        findings.push(...findingsOf(result));
        looks.push({ layer: result.layer, judged: result.judged });
        options.onResult?.(result);
      },
    });
    options.signal?.throwIfAborted();
    const { buildId, job, reason, timeMs } = watched;
    const buildMs = performance.now() - startedMs;
    const account = await printer.account;
    const { scenario, layersBuilt, outcome, truth, parts } = account;
    const score = scoreFindings(truth, findings, looks);
    store.setExtra(buildId, { scenario, truth, parts, score });
    return {
      name: job.name,
      seed: scenario.seed,
      buildId,
      layerCount: job.layerCount,
      layersBuilt,
      outcome,
      reason,
      truth,
      findings,
      unjudgedFrames: looks.filter(({ judged }) => !judged).length,
      parts,
      score,
      layersPerSecond: (1000 * layersBuilt) / buildMs,
      timeMs: { startUp: startedMs - launchedMs, build: buildMs, ...account.timeMs, ...timeMs },
    };
  } finally {
    store.close();
  }
}
