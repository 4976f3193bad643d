// Planning and the monitor's model each hold a thread for long, so they run here and the server stays quick.
import type { FrameResult } from "@bedtwin/monitor";
import { leaveRoomForFrames, serveParent } from "@bedtwin/runtime";
import { type Scenario, planBuild } from "@bedtwin/scene";
import type { FaultSpec } from "@bedtwin/synth-data";
import type { RunOptions, RunReport, StartedRun } from "@bedtwin/validation";
import type { Draft, Preview } from "./api.ts";
import { draftOf, previewOf, readDraft } from "./drafts.ts";

export type TwinOptions = Pick<
  RunOptions,
  "model" | "policy" | "annotation" | "observeOnly" | "layersPerSecond"
>;
export type Hold = Pick<FrameResult, "layer" | "reason" | "suggestion">;

export interface TwinListener {
  onStart(run: Pick<StartedRun, "buildId" | "address" | "layerCount">): void;
  /** The monitor has asked the printer to wait for the operator. */
  onHold(hold: Hold): void;
}

/** The stored truth is brought up to date this often, unless that would take over a twentieth of the time. */
const STOCK_MS = 2000;

const interruption = new AbortController();
let run: StartedRun;

async function keepStock(): Promise<void> {
  const beganMs = performance.now();
  await run.takeStock();
  const again = (): void => void keepStock().catch(() => {});
  setTimeout(again, Math.max(STOCK_MS, 20 * (performance.now() - beganMs)));
}

const api = {
  open: async (uploads: string, source: string | object, companions: string[]): Promise<Draft> =>
    draftOf(uploads, await readDraft(uploads, source, companions)),

  read: (uploads: string, draft: object): Promise<Scenario<FaultSpec>> => readDraft(uploads, draft),

  preview: async (uploads: string, draft: object): Promise<Preview> =>
    previewOf(await planBuild(await readDraft(uploads, draft))),

  async run(store: string, scenario: string | object, options: TwinOptions): Promise<RunReport> {
    const { runBuild } = await import("@bedtwin/validation");
    return runBuild(scenario, {
      ...options,
      store,
      signal: interruption.signal,
      attended: true,
      onStart(started) {
        const { buildId, address, layerCount } = (run = started);
        leaveRoomForFrames(run.pixelsPerFrame);
        keepStock().then(
          () => parent.onStart({ buildId, address, layerCount }),
          () => {},
        );
      },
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
