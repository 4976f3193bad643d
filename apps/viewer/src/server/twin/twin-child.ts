// Planning and the monitor's model each hold a thread for long, so they run here and the server stays quick.
import type { FrameResult } from "@bedtwin/monitor";
import { tuneHeapForFrames, serveParent } from "@bedtwin/runtime";
import type { Scenario } from "@bedtwin/scene";
import { type FaultSpec, predict, type Prediction } from "@bedtwin/synth-data";
import type { MonitorChoice, RunOptions, RunReport, StartedRun } from "@bedtwin/validation";
import type { Draft, Drop, DropOutcome, Preview } from "./api.ts";
import { openDraft, planDraft, previewOf, readDraft } from "./drafts.ts";
import { takeDrop } from "./dropped-files.ts";
import { Uploads } from "./uploads.ts";

export type TwinOptions = MonitorChoice &
  Pick<RunOptions, "observeOnly" | "layersPerSecond" | "timeoutS" | "printerPort">;
export type Hold = Pick<FrameResult, "layer" | "reason" | "suggestion">;

export interface TwinListener {
  onStart(run: Pick<StartedRun, "buildId" | "address" | "layerCount">): void;
  /** The monitor has asked the printer to wait for the operator. */
  onHold(hold: Hold): void;
  /** What a monitor's command wrote as it failed. */
  onStderr(text: string): void;
}

/** The stored truth is brought up to date this often, unless that would take over a twentieth of the time. */
const STORE_TRUTH_MS = 2000;

/** Few enough voxels for the page to have a part's distortion in about two seconds. */
const QUICK = { mostVoxels: 30_000 };

const interruption = new AbortController();
let run: StartedRun;

async function keepTruthStored(): Promise<void> {
  const beganMs = performance.now();
  await run.takeStock();
  const again = (): void => void keepTruthStored().catch(() => {});
  setTimeout(again, Math.max(STORE_TRUTH_MS, 20 * (performance.now() - beganMs)));
}

const api = {
  open: (store: string, source: string | object, companions: string[]): Promise<Draft> =>
    openDraft(new Uploads(store), source, companions),

  drop: (store: string, drop: Drop): Promise<DropOutcome> => takeDrop(new Uploads(store), drop),

  /** A draft's scenario, if its faults lie within the build. The printer checks the rest as it starts. */
  async check(store: string, draft: object): Promise<Scenario<FaultSpec>> {
    const scenario = await readDraft(new Uploads(store), draft);
    if (scenario.faults.length > 0) await planDraft(scenario);
    return scenario;
  },

  preview: async (store: string, draft: object): Promise<Preview> =>
    previewOf(await planDraft(await readDraft(new Uploads(store), draft))),

  predict: (scenario: Scenario<FaultSpec>): Promise<Prediction> => predict(scenario, QUICK),

  predictDraft: async (store: string, draft: object): Promise<Prediction> =>
    predict(await readDraft(new Uploads(store), draft), QUICK),

  async run(store: string, scenario: string | object, options: TwinOptions): Promise<RunReport> {
    const { runBuild } = await import("@bedtwin/validation");
    return runBuild(scenario, {
      ...options,
      store,
      signal: interruption.signal,
      attended: true,
      onStart(started) {
        const { buildId, address, layerCount } = (run = started);
        tuneHeapForFrames(run.pixelsPerFrame);
        keepTruthStored().then(
          () => parent.onStart({ buildId, address, layerCount }),
          () => {},
        );
      },
      onStderr: (text) => void parent.onStderr(text),
      onResult({ layer, action, confirm, reason, suggestion }) {
        if (!options.observeOnly && (action === "pause" || confirm))
          void parent.onHold({ layer, reason, suggestion });
      },
    });
  },

  async inject(fault: object, layerCount?: number): Promise<FaultSpec> {
    const spec = await run.inject(fault, layerCount);
    await run.takeStock();
    return spec;
  },
  setSpeed: (layersPerSecond: number): Promise<void> => run.setSpeed(layersPerSecond),
  takeStock: (): Promise<void> => run.takeStock(),
  interrupt: (): void => interruption.abort(),
};

export type TwinApi = typeof api;

const parent = serveParent<TwinListener>(api);
