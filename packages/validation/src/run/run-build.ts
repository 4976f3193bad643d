import { createRequire } from "node:module";
import {
  type FrameResult,
  PrinterClient,
  type RecorderHooks,
  Store,
  loadJudge,
  loadPolicy,
  watchPrinter,
} from "@bedtwin/monitor";
import { type Child, startChild } from "@bedtwin/runtime";
import { BedtwinError, type Moment, type Outcome } from "@bedtwin/scene";
import type { FaultSpec, PartFate, TruthEvent } from "@bedtwin/synth-data";
import { type Finding, findingsOf } from "../score/finding.ts";
import {
  checkChoice,
  isOwnMonitor,
  type MonitorChoice,
  monitorChoiceOf,
  monitorName,
} from "../monitors/choice.ts";
import { pictureKeeper } from "./pictures.ts";
import type { SimulationRecord, PrinterApi } from "./printer-child.ts";
import { recordVerdicts } from "./record-verdicts.ts";
import { type AnsweredFrame, type Score, Scorer } from "../score/score.ts";

export interface RunOptions extends MonitorChoice {
  /** Replaces the scenario's own. */
  seed?: number;
  /** Build only the first so many layers. */
  layers?: number;
  /** Record verdicts, and act on none. */
  observeOnly?: boolean;
  /** The store's folder; `./bedtwin-data` by default. */
  store?: string;
  /** Seconds without a verdict after which a monitor's command has failed; 30 by default. */
  timeoutS?: number;
  /** By default, any that is free. */
  printerPort?: number;
  /** Aborting it ends the run with the error `interrupted`. What was seen so far stays in the store. */
  signal?: AbortSignal;
  /** By default, as fast as it goes. */
  layersPerSecond?: number;
  /** A pause waits for an operator, instead of ending the run. */
  attended?: boolean;
  onStart?(run: StartedRun): void;
  onResult?(result: FrameResult): void;
  /** Hears what a monitor's command wrote to stderr between its last verdict and its failure. */
  onStderr?(text: string): void;
}

/** A build under way. An operator's orders go to `address`; the functions do what no real machine could. */
export interface StartedRun {
  buildId: number;
  address: string;
  layerCount: number;
  pixelsPerFrame: number;
  /** What was repaired, assumed or left out while planning. */
  notes: string[];
  /** Adds a fault that starts in the next layer and lasts so many, by default to the end. */
  inject(fault: object, layerCount?: number): Promise<FaultSpec>;
  setSpeed(layersPerSecond: number): Promise<void>;
  /** Brings the stored scenario, truth and score up to the present moment. The end of the run does so too. */
  takeStock(): Promise<void>;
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
  /** Those of them that never reached it. */
  missed: Moment[];
  parts: PartFate[];
  score: Score;
  layersPerSecond: number;
  /** `startUp` and `build` add up to the whole run. The stages of `build` overlap where they can. */
  timeMs: Record<"startUp" | "build" | "simulate" | "render" | "rectify" | "analyse" | "store", number>;
}

/** Builds a scenario on a simulated printer, watches it over OPC UA, and scores what the monitor found. */
export async function runBuild(scenario: string | object, options: RunOptions = {}): Promise<RunReport> {
  const { signal } = options;
  checkChoice(options);
  const printer = startChild<PrinterApi>("printer", createRequire(import.meta.url).resolve("#printer-child"));
  try {
    signal?.throwIfAborted();
    return await watchAndScore(printer, scenario, options);
  } catch (error) {
    throw signal?.aborted ? new BedtwinError("interrupted", "The run was interrupted.") : error;
  } finally {
    await printer.stop();
  }
}

async function watchAndScore(
  { call: printer, stop }: Child<PrinterApi>,
  source: string | object,
  options: RunOptions,
): Promise<RunReport> {
  const { seed, layers, layersPerSecond, attended, observeOnly, signal, timeoutS = 30 } = options;
  const choice = monitorChoiceOf(options);
  const hosting = isOwnMonitor(choice) ? undefined : { observeOnly };
  const launchedMs = performance.now();
  // Planning can take long, and until it is done the printer has nothing to account for.
  signal?.addEventListener("abort", stop);
  const [{ address, notes, policy }, chosen] = await Promise.all([
    printer.start({
      scenario: source,
      seed,
      layers,
      layersPerSecond,
      attended,
      port: options.printerPort,
      hosting,
    }),
    hosting ? undefined : loadJudge(options),
    PrinterClient.prepare(),
  ]).finally(() => signal?.removeEventListener("abort", stop));
  const judge =
    chosen && policy && !options.policy ? { ...chosen, policy: await loadPolicy(policy) } : chosen;
  const finished = printer.finished();
  // The monitor waits for a lost printer to come back, and one that has failed never will.
  const failed = new AbortController();
  finished.catch((error) => {
    failed.abort(error);
    return stop();
  });
  const ending = AbortSignal.any([failed.signal, ...(signal ? [signal] : [])]);
  const store = new Store(options.store ?? "bedtwin-data", { isRepeatable: true });
  const findings: Finding[] = [];
  const looks: AnsweredFrame[] = [];
  let buildId: number | undefined;
  const takeStock = async (): Promise<SimulationRecord & { score: Score }> => {
    const account = await printer.account();
    const { scenario, truth, parts } = account;
    const score = new Scorer(truth, findings, account.linkFaults).score(looks);
    store.setExtra(buildId!, { scenario, truth, parts, score, monitor: monitorName(choice) });
    return { ...account, score };
  };
  try {
    let startedMs = 0;
    const hooks: Required<Pick<RecorderHooks, "onStart" | "onResult">> = {
      onStart(info) {
        [startedMs, buildId] = [performance.now(), info.buildId];
        options.onStart?.({
          buildId,
          address,
          layerCount: info.job.layerCount,
          pixelsPerFrame: info.job.calibration.widthPx * info.job.calibration.heightPx,
          notes,
          inject: printer.inject,
          setSpeed: printer.setSpeed,
          takeStock: async () => void (await takeStock()),
        });
      },
      onResult(result) {
        findings.push(...findingsOf(result));
        looks.push({ layer: result.layer, judged: result.judged });
        options.onResult?.(result);
      },
    };
    const common = { ...hooks, address, store, signal: ending };
    const [watched] = judge
      ? await watchPrinter({ ...common, judge, once: true, observeOnly, previews: pictureKeeper() })
      : [await recordVerdicts({ ...common, printer, choice, timeoutS, onStderr: options.onStderr })];
    ending.throwIfAborted();
    const { job, reason, missed, timeMs } = watched;
    const buildMs = performance.now() - startedMs;
    const outcome = watched.outcome ?? (await finished);
    const { scenario, layersBuilt, truth, parts, score, ...account } = await takeStock();
    return {
      name: job.name,
      seed: scenario.seed,
      buildId: watched.buildId,
      layerCount: job.layerCount,
      layersBuilt,
      outcome,
      reason,
      truth,
      findings,
      unjudgedFrames: looks.filter(({ judged }) => !judged).length,
      missed,
      parts,
      score,
      layersPerSecond: (1000 * layersBuilt) / buildMs,
      timeMs: { startUp: startedMs - launchedMs, build: buildMs, ...account.timeMs, ...timeMs },
    };
  } catch (error) {
    // An interrupted or failed build can be replayed too, unless its printer has gone with it.
    if (buildId !== undefined) await takeStock().catch(() => {});
    // A printer that fails knows why; the monitor sees only that the line went dead.
    throw failed.signal.reason ?? error;
  } finally {
    store.close();
  }
}
