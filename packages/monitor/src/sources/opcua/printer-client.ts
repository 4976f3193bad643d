import {
  type PrinterState,
  bytesToSpans,
  isRefusal,
  ownIdentity,
  refusal,
  spansToBytes,
} from "@bedtwin/protocol";
import {
  type BedtwinError,
  DIRECTIONS,
  type Moment,
  type Order,
  type Phase,
  type Spans,
  type Verdict,
  calibrationSchema,
} from "@bedtwin/scene";
import { z } from "zod";
import type { BuildJob } from "../../result.ts";
import type { OperatorAction } from "../operator-action.ts";
import type { ClientAccess } from "./address.ts";
import { connect, loadConnection } from "./connect.ts";
import { momentFromWire, type PrinterFrames, framesAfter } from "./printer-frames.ts";
import { PrinterSession } from "./session.ts";

export interface LiveStatus extends Moment {
  state: PrinterState;
  /** Why the printer is not building; empty while it is. */
  reason: string;
  layersBuilt: number;
  excluded: number[];
  dose: number;
  /** The camera's, as a multiple of the usual. */
  exposure: number;
  /** How long the log of operator actions is. */
  actionCount: number;
}

export interface JoinOptions {
  /** Only watch: the printer does not wait for this client's verdicts. */
  observeOnly?: boolean;
  /** The sequence number of the last shot that is done with. Later ones come first, as far as the printer has them. */
  after?: number;
  onJoin?(): void;
}

const PLAIN_ORDERS = {
  pause: "Operator.Pause",
  resume: "Operator.Resume",
  abort: "Operator.Abort",
  recoat: "Operator.Recoat",
  "replace-blade": "Operator.ReplaceBlade",
} as const;

/** A connection to a printer, for a monitor or an operator. */
export class PrinterClient {
  readonly #session: PrinterSession;

  private constructor(session: PrinterSession) {
    this.#session = session;
  }

  /** Does the slow part of connecting, for callers that are still waiting for an address. */
  static async prepare(): Promise<void> {
    await loadConnection();
    await ownIdentity("monitor");
  }

  static connect(address: string, access: ClientAccess = {}): Promise<PrinterClient> {
    return connect(address, access, (connection) => new PrinterClient(new PrinterSession(connection)));
  }

  async job(): Promise<BuildJob> {
    const [job, camera, plan] = await Promise.all([
      this.#session.read("Job"),
      this.#session.read("Calibration"),
      // A printer need not publish these.
      this.#session.read("Plan").catch((error: BedtwinError) => {
        if (error.code !== "printer-error") throw error;
      }),
    ]);
    return {
      build: job.Build,
      name: job.Name,
      machine: job.Machine,
      grid: { width: job.GridWidth, height: job.GridHeight, mmPerPx: job.MmPerPx },
      layerUm: job.LayerUm || null,
      layerCount: job.LayerCount,
      recoatDirection: z.enum([...DIRECTIONS, "x", "y"]).parse(job.RecoatDirection),
      calibration: calibrationSchema.parse({
        widthPx: camera.WidthPx,
        heightPx: camera.HeightPx,
        corners: [0, 2, 4, 6].map((at) => camera.Corners.slice(at, at + 2)),
        distortion: camera.Distortion,
        higherDistortion: camera.HigherDistortion,
        axisOffsetPx: camera.AxisOffsetPx,
      }),
      parts: job.PartIds.map((id, index) => ({ id, name: job.PartNames[index] })),
      ...(plan && plan.LayerCount > job.LayerCount && { plannedLayerCount: plan.LayerCount }),
      ...(plan?.Simulated && { isSimulated: true }),
    };
  }

  async status(): Promise<LiveStatus> {
    const [status, camera] = await Promise.all([this.#session.read("Status"), this.#session.read("Camera")]);
    return {
      state: status.State as PrinterState,
      reason: status.Reason,
      ...momentFromWire(status),
      layersBuilt: status.LayersBuilt,
      excluded: status.ExcludedParts,
      dose: status.Dose,
      exposure: camera.Exposure,
      actionCount: status.ActionCount,
    };
  }

  /** All that the operator has done in this build, oldest first. */
  async operatorActions(): Promise<OperatorAction[]> {
    const log = await this.#session.read("Log");
    return log.Actions.map((action, index) => ({
      at: log.Times[index],
      layer: log.Layers[index],
      action: action as OperatorAction["action"],
      part: action === "exclude-part" ? log.Parts[index] : null,
      dose: action === "set-dose" ? log.Doses[index] : null,
      exposure: action === "set-exposure" ? log.Exposures[index] : null,
    }));
  }

  async reference(layer: number): Promise<Spans> {
    return bytesToSpans((await this.#session.call("Job.Reference", { Layer: layer })).Spans);
  }

  /** Which frames to expect. A replay may lack a phase, and begin in mid-build. */
  async coverage(): Promise<{ phases: Phase[]; firstLayer: number }> {
    const { Phases, FirstLayer } = await this.#session.read("Job");
    return { phases: Phases as Phase[], firstLayer: FirstLayer };
  }

  /**
   * Becomes the printer's monitor, which must answer every shot with a verdict, or a mere observer.
   * Yields the shots from the present moment to the end of the build.
   */
  async *join({ observeOnly = false, after = Infinity, onJoin }: JoinOptions = {}): AsyncGenerator<
    PrinterFrames,
    void
  > {
    const { Build } = await this.#session.read("Job");
    const { After } = await this.#session.call("Monitor.Join", { ObserveOnly: observeOnly });
    onJoin?.();
    yield* framesAfter(this.#session, Build, Math.min(after, After));
  }

  /** One that the printer is not waiting for, as when it has had it already, changes nothing. */
  async sendVerdict({ build, layer, phase, attempt, action, reason, seen }: Verdict): Promise<void> {
    const inputs = {
      Build: build,
      Layer: layer,
      Phase: phase,
      Attempt: attempt,
      Action: action,
      Reason: reason,
    };
    const sent = seen
      ? this.#session.call("Monitor.Report", {
          ...inputs,
          Judged: seen.judged,
          Kinds: seen.findings.map(({ kind }) => kind),
          Boxes: seen.findings.flatMap(({ box }) => box.flat()),
          Metal: spansToBytes(seen.metal),
          Defects: spansToBytes(seen.defects),
        })
      : this.#session.call("Monitor.Verdict", inputs);
    await sent.catch((error: unknown) => {
      if (!isRefusal(error, "stale-verdict")) throw error;
    });
  }

  /** Gives an operator's order. A paused printer that is told to recoat makes the stroke and stays paused. */
  async order(order: Order): Promise<void> {
    if (order.action === "set-dose") await this.#session.call("Operator.SetDose", { Dose: order.dose });
    else if (order.action === "set-exposure")
      await this.#session.call("Camera.SetExposure", { Exposure: order.exposure });
    else if (order.action !== "exclude-part") await this.#session.call(PLAIN_ORDERS[order.action], {});
    else if (order.part !== order.part >>> 0) throw refusal("unknown-part");
    else await this.#session.call("Operator.ExcludePart", { Part: order.part });
  }

  /** Gives an order for the moment that the operator saw. It is safe to repeat, and cannot end a later pause. */
  async answer(at: Moment & { build: string }, order: Order, thenResume = false): Promise<void> {
    const { action, ...value } = order;
    await this.#session.call("Operator.Order", {
      Build: at.build,
      Layer: at.layer,
      Phase: at.phase,
      Attempt: at.attempt,
      Action: action,
      Value: Object.values<number>(value)[0] ?? 0,
      ThenResume: thenResume,
    });
  }

  close(): Promise<void> {
    return this.#session.close();
  }
}
