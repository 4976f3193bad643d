import type { Phase } from "@bedtwin/scene";
import type { FrameResult } from "../../result.ts";
import { Recorder, type RecorderOptions } from "../recorder.ts";
import { lostPrinter } from "../../sources/opcua/address.ts";
import { followStatus } from "../../sources/opcua/follow-status.ts";
import type { LiveStatus, PrinterClient } from "../../sources/opcua/printer-client.ts";
import type { PrinterFrames } from "../../sources/opcua/printer-frames.ts";
import { StatusRecorder } from "./status-recorder.ts";
import { printerVerdictOf } from "../printer-verdict.ts";

export interface PrinterBuildOptions extends RecorderOptions {
  /** Record verdicts, and send none. */
  observeOnly?: boolean;
  onStatus?(status: LiveStatus): void;
}

/** One build on a printer, over however many connections it takes. */
export class PrinterBuild {
  readonly recorder: Recorder;
  readonly status: StatusRecorder;
  readonly #options: PrinterBuildOptions;
  /** The sequence number of the last shot that is done with. */
  #after?: number;

  constructor(options: PrinterBuildOptions) {
    this.#options = options;
    this.recorder = new Recorder(options);
    this.status = new StatusRecorder(options.store, this.recorder.buildId);
  }

  /**
   * Follows frames and status side by side, and returns the status that the build ended with. If either fails,
   * the other is ended before the failure is passed on.
   */
  async follow(printer: PrinterClient, onAnswered: () => void): Promise<LiveStatus> {
    const framesEnded = new AbortController();
    let onJoin!: () => void;
    const joined = new Promise<void>((resolve) => (onJoin = resolve));
    const frames = this.#answerFrames(printer, onJoin, onAnswered).finally(() => framesEnded.abort());
    // Until its monitor has joined again, a printer is paused for the lack of one, which is no news to that monitor.
    const status = Promise.race([joined, frames]).then(() =>
      followStatus(printer, framesEnded.signal, async (heard) => {
        if (await this.status.heard(printer, heard)) this.#options.onStatus?.(heard);
      }),
    );
    try {
      return (await Promise.all([frames, status]))[1];
    } catch (error) {
      const [, judging] = await Promise.allSettled([printer.close(), frames, status]);
      // A store error is reported in preference to a connection that dropped meanwhile.
      throw judging.status === "rejected" && judging.reason.code !== "printer-lost" ? judging.reason : error;
    }
  }

  async #answerFrames(printer: PrinterClient, onJoin: () => void, onAnswered: () => void): Promise<void> {
    const { observeOnly, store, job } = this.#options;
    const { recorder } = this;
    const [{ phases, firstLayer }, { layer }] = await Promise.all([printer.coverage(), printer.status()]);
    if (layer === 0) recorder.expectFrom(firstLayer);
    // A monitor that joins at the build's start, or already has results of it, asks for every frame that the printer
    // still holds.
    if (layer === 0 || recorder.last) this.#after ??= 0;
    for await (const shot of printer.join({ observeOnly, after: this.#after, onJoin })) {
      if (shot.build !== job.build) throw lostPrinter(this.#options.source);
      // A moment that was stored just before a kill or a lost line is answered from the store.
      const stored = store.result(recorder.buildId, shot);
      const result = stored ?? (recorder.isLate(shot) ? undefined : await this.#record(shot, phases));
      if (result && !observeOnly) await printer.sendVerdict(printerVerdictOf(job.build, result));
      this.#after = shot.sequence;
      onAnswered();
    }
  }

  async #record(shot: PrinterFrames, phases: Phase[]): Promise<FrameResult> {
    const { recorder } = this;
    recorder.recordGapBefore(shot, phases);
    if (shot.loss) return recorder.recordMissed(shot, shot.loss);
    const pictures = shot.pictures.map((picture) => ({ ...picture, rectified: false }));
    // A job without parts, such as a replay, has no plan to hold its metal against.
    return recorder.record({
      ...shot,
      pictures,
      reference: recorder.job.parts.length > 0 ? shot.reference : undefined,
    });
  }
}
