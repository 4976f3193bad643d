import { isRefusal, PHASES, type Verdict } from "@bedtwin/scene";
import { followStatus } from "../opcua/follow-status.ts";
import type { LiveStatus, PrinterClient, ReceivedFrame } from "../opcua/printer-client.ts";
import type { FrameResult } from "../result.ts";
import { Recorder, type RecorderOptions } from "../watch/recorder.ts";
import { StatusKeeper } from "./status-keeper.ts";

export interface PrinterBuildOptions extends RecorderOptions {
  /** Record verdicts, and send none. */
  observeOnly?: boolean;
  onStatus?(status: LiveStatus): void;
}

/** One build on a printer, over however many connections it takes. */
export class PrinterBuild {
  readonly recorder: Recorder;
  readonly status: StatusKeeper;
  readonly #options: PrinterBuildOptions;

  constructor(options: PrinterBuildOptions) {
    this.#options = options;
    this.recorder = new Recorder(options);
    this.status = new StatusKeeper(options.store, this.recorder.buildId);
  }

  /**
   * Follows frames and status side by side, and returns the status that the build ended with. If either fails,
   * the other is ended before the failure is passed on.
   */
  async follow(printer: PrinterClient): Promise<LiveStatus> {
    const framesEnded = new AbortController();
    const frames = this.#answerFrames(printer).finally(() => framesEnded.abort());
    const status = followStatus(printer, framesEnded.signal, async (heard) => {
      if (await this.status.heard(printer, heard)) this.#options.onStatus?.(heard);
    });
    try {
      return (await Promise.all([frames, status]))[1];
    } catch (error) {
      const [, judging] = await Promise.allSettled([printer.close(), frames, status]);
      // A store that has failed matters more than a line that dropped meanwhile.
      throw judging.status === "rejected" && judging.reason.code !== "printer-lost" ? judging.reason : error;
    }
  }

  async #answerFrames(printer: PrinterClient): Promise<void> {
    const { observeOnly, store, job } = this.#options;
    let frames: ReceivedFrame[] = [];
    for await (const frame of printer.join({ observeOnly })) {
      frames.push(frame);
      if (frames.length < frame.lampCount) continue;
      // A moment that was stored just before a kill or a lost line is answered from the store.
      const result = store.result(this.recorder.buildId, frame) ?? (await this.#record(frames));
      frames = [];
      if (observeOnly) continue;
      const verdict = verdictOf(job.build, result);
      await printer.sendVerdict(verdict).catch((error: unknown) => {
        if (!isRefusal(error, "stale-verdict")) throw error;
      });
    }
  }

  #record(frames: ReceivedFrame[]): Promise<FrameResult> {
    const [{ layer, phase, attempt, reference }] = frames;
    const moment = { layer, phase, attempt };
    this.recorder.recordGapBefore(moment, PHASES);
    const pictures = frames.map(({ lamp, picture }) => ({ lamp, rectified: false, ...picture }));
    return this.recorder.record({ ...moment, pictures, reference });
  }
}

const QUESTIONS = {
  continue: "",
  alarm: "Resume once you have looked.",
  recoat: "If you agree, do so and resume; if not, just resume.",
  pause: "Resume if you disagree.",
};

/**
 * The reason is all that a printer shows its operator, so it carries the suggestion. An action that wants confirming
 * is not taken: the printer is held, and the operator takes it or resumes.
 */
function verdictOf(
  build: string,
  result: Omit<Verdict, "build"> & Pick<FrameResult, "suggestion" | "confirm">,
): Verdict {
  const { layer, phase, attempt, action, suggestion, confirm } = result;
  const question = confirm ? QUESTIONS[action] : "";
  const reason = [result.reason, suggestion, question].filter(Boolean).join(" ");
  return { build, layer, phase, attempt, action: question ? "pause" : action, reason };
}
