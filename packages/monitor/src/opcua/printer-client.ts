import {
  DIRECTIONS,
  type EncodedFrame,
  type FrameFormat,
  InputError,
  type Moment,
  type Order,
  type Phase,
  type PrinterState,
  type Spans,
  type Verdict,
  bytesToSpans,
  calibrationSchema,
  isRefusal,
  refusal,
  skipRsaSelfTest,
} from "@bedtwin/scene";
import { z } from "zod";
import type { Job } from "../result.ts";
import type { OperatorAction } from "../store/records.ts";
import type { Session } from "./session.ts";

export interface LiveStatus extends Moment {
  state: PrinterState;
  /** Why the printer is not building; empty while it is. */
  reason: string;
  layersBuilt: number;
  excluded: number[];
  /** How long the log of operator actions is. */
  actionCount: number;
}

export interface ReceivedFrame extends Moment {
  sequence: number;
  /** As it came. `decodeFrame` gives its pixels, or says what is wrong with it. */
  picture: EncodedFrame;
  lamp: number;
  lampCount: number;
  /** What the layer was to melt, without the parts that were excluded by then. */
  reference: Spans;
}

/** How long the printer holds a request for a frame before it says that there is none. */
const WAIT_MS = 2000;

const PLAIN_ORDERS = {
  pause: "Operator.Pause",
  resume: "Operator.Resume",
  abort: "Operator.Abort",
  recoat: "Operator.Recoat",
  "replace-blade": "Operator.ReplaceBlade",
} as const;

/** A connection to a printer, for a monitor or an operator. */
export class PrinterClient {
  readonly #session: Session;

  private constructor(session: Session) {
    this.#session = session;
  }

  /** Does the slow part of connecting, for callers that are still waiting for an address. */
  static async prepare(): Promise<void> {
    await (await loadSession()).ownCertificate();
  }

  static async connect(address: string): Promise<PrinterClient> {
    const checked = printerAddress(address);
    return new PrinterClient(await (await loadSession()).Session.open(checked));
  }

  async job(): Promise<Job> {
    const [job, camera] = await Promise.all([this.#session.read("Job"), this.#session.read("Calibration")]);
    return {
      build: job.Build,
      name: job.Name,
      machine: job.Machine,
      grid: { width: job.GridWidth, height: job.GridHeight, mmPerPx: job.MmPerPx },
      layerUm: job.LayerUm,
      layerCount: job.LayerCount,
      recoatDirection: z.enum(DIRECTIONS).parse(job.RecoatDirection),
      calibration: calibrationSchema.parse({
        widthPx: camera.WidthPx,
        heightPx: camera.HeightPx,
        corners: [0, 2, 4, 6].map((at) => camera.Corners.slice(at, at + 2)),
        distortion: camera.Distortion,
        higherDistortion: camera.HigherDistortion,
        axisOffsetPx: camera.AxisOffsetPx,
      }),
      parts: job.PartIds.map((id, index) => ({ id, name: job.PartNames[index] })),
    };
  }

  async status(): Promise<LiveStatus> {
    const status = await this.#session.read("Status");
    return {
      state: status.State as PrinterState,
      reason: status.Reason,
      layer: status.Layer,
      phase: status.Phase as Phase,
      attempt: status.Attempt,
      layersBuilt: status.LayersBuilt,
      excluded: status.ExcludedParts,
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
    }));
  }

  async reference(layer: number): Promise<Spans> {
    return bytesToSpans((await this.#session.call("Job.Reference", { Layer: layer })).Spans);
  }

  /**
   * Becomes the printer's monitor, which must answer every moment with a verdict, or a mere observer.
   * Yields every frame from the present moment to the end of the build.
   */
  async *join({ observeOnly = false } = {}): AsyncGenerator<ReceivedFrame, void> {
    const { After } = await this.#session.call("Monitor.Join", { ObserveOnly: observeOnly });
    for (let frame = await this.#frameAfter(After); frame;) {
      // Asking ahead lets the next frame travel while the caller works on this one.
      const next = this.#frameAfter(frame.sequence);
      next.catch(() => {});
      yield frame;
      frame = await next;
    }
  }

  async sendVerdict({ build, layer, phase, attempt, action, reason }: Verdict): Promise<void> {
    await this.#session.call("Monitor.Verdict", {
      Build: build,
      Layer: layer,
      Phase: phase,
      Attempt: attempt,
      Action: action,
      Reason: reason,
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

  pause = (): Promise<void> => this.order({ action: "pause" });
  resume = (): Promise<void> => this.order({ action: "resume" });
  recoat = (): Promise<void> => this.order({ action: "recoat" });
  excludePart = (part: number): Promise<void> => this.order({ action: "exclude-part", part });

  close(): Promise<void> {
    return this.#session.close();
  }

  /** Undefined once the build has ended. */
  async #frameAfter(after: number): Promise<ReceivedFrame | undefined> {
    for (;;) {
      try {
        const frame = await this.#session.call("Monitor.NextFrame", {
          After: after,
          WaitMs: WAIT_MS,
          MaxBytes: 0,
        });
        if (frame.Sequence !== after + 1) throw refusal("not-joined");
        return {
          sequence: frame.Sequence,
          layer: frame.Layer,
          phase: frame.Phase as Phase,
          attempt: frame.Attempt,
          lamp: frame.Lamp,
          lampCount: frame.LampCount,
          picture: {
            format: frame.Format as FrameFormat,
            width: frame.Width,
            height: frame.Height,
            data: frame.Pixels,
          },
          reference: bytesToSpans(frame.Reference),
        };
      } catch (error) {
        if (isRefusal(error, "build-over")) return undefined;
        if (!isRefusal(error, "no-frame-yet")) throw error;
      }
    }
  }
}

/** An address as node-opcua wants it, or a refusal that shows the right form. */
export function printerAddress(text: string): string {
  const url = URL.parse(text.trim());
  if (url?.protocol !== "opc.tcp:" || !url.hostname) {
    throw new InputError(
      "bad-address",
      `${JSON.stringify(text)} is not a printer's address. Give one such as opc.tcp://127.0.0.1:4840.`,
    );
  }
  return `opc.tcp://${url.hostname}:${url.port || 4840}${url.pathname}`;
}

/** node-opcua is slow to load, and most users of this package never need it. */
function loadSession(): Promise<typeof import("./session.ts")> {
  skipRsaSelfTest();
  return import("./session.ts");
}
