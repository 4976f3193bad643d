import { type Calibration, InputError, type Outcome } from "@bedtwin/scene";
import type { BuildJob } from "../../result.ts";
import type { WatchReport } from "../recorder.ts";
import { type FrameSettings, originsOf } from "../../sources/settings.ts";
import { isWholeFrame, zonesOf } from "../build-job.ts";
import { type ClientAccess, lostPrinter } from "../../sources/opcua/address.ts";
import { PrinterClient } from "../../sources/opcua/printer-client.ts";
import { PrinterBuild, type PrinterBuildOptions } from "./printer-build.ts";
import { type ConnectionTask, type ConnectionOptions, stayConnected } from "../../sources/reconnect.ts";

export interface PrinterWatchOptions
  extends
    Omit<PrinterBuildOptions, "job" | "source" | "showsChamber" | "originalId">,
    ConnectionOptions,
    Pick<FrameSettings, "bedShape" | "ignore" | "bits" | "origins">,
    Pick<ClientAccess, "login"> {
  address: string;
  /** Replaces the printer's own. */
  calibration?: Calibration;
  /** End with the first build, instead of waiting for the next. */
  once?: boolean;
}

const WAITING = "Waiting for the printer's next job.";

/** Judges and stores a printer's builds from the present moment on. A printer that does not answer at first is an error. */
export async function watchPrinter(options: PrinterWatchOptions): Promise<WatchReport[]> {
  const watch = new PrinterWatch(options);
  await stayConnected(watch, options);
  return watch.reports;
}

class PrinterWatch implements ConnectionTask<PrinterClient> {
  readonly reports: WatchReport[] = [];
  readonly #options: PrinterWatchOptions;
  #build?: PrinterBuild;
  #isFirst = true;

  constructor(options: PrinterWatchOptions) {
    this.#options = options;
  }

  get isDone(): boolean {
    return Boolean(this.#options.once) && this.reports.length > 0;
  }

  connect(): Promise<PrinterClient> {
    const { address, store, login, onNote } = this.#options;
    return PrinterClient.connect(address, { store: store.folder, login, onNote });
  }

  async attend(printer: PrinterClient, isWorking: () => void): Promise<void> {
    const { address, store, once, observeOnly, onNote } = this.#options;
    const job = withSettings(
      { ...(await printer.job()), ...(observeOnly && { isObserveOnly: true }) },
      this.#options,
    );
    const isFirst = this.#isFirst;
    this.#isFirst = false;
    if (this.#build && this.#build.recorder.job.build !== job.build) {
      onNote?.(`The printer has left ${this.#build.recorder.job.name} for another run.`);
      await this.leave();
      if (once) return;
    }
    // A printer goes on showing the build that it has finished.
    if (store.buildOfRun(job.build)?.outcome) return isFirst ? onNote?.(WAITING) : undefined;
    // A replay of bare frames does not know where the bed lies in them.
    const showsChamber = job.parts.length === 0 && isWholeFrame(job.calibration);
    this.#build ??= new PrinterBuild({ ...this.#options, job, source: address, showsChamber });
    const { state, reason } = await this.#build.follow(printer, isWorking);
    // A printer that is being switched off ends its frames, and not its build.
    if (state === "building" || state === "paused") throw lostPrinter(address);
    await this.leave(state, reason);
    if (!once) onNote?.(WAITING);
  }

  interrupted(): boolean {
    this.#build?.status.lost();
    return this.#build !== undefined;
  }

  async leave(outcome: Outcome | null = null, reason = ""): Promise<void> {
    const build = this.#build;
    this.#build = undefined;
    if (build) this.reports.push(await build.recorder.end(outcome, reason));
  }
}

/** A printer knows its own bed, but not what the user wants ignored, and its calibration may be replaced. */
function withSettings(job: BuildJob, settings: PrinterWatchOptions): BuildJob {
  const { calibration = job.calibration, bits } = settings;
  const stated = { ...zonesOf(settings), ...(bits && { bits }) };
  const origins = originsOf({ ...stated, origins: settings.origins });
  if (settings.calibration) origins.corners = "calibration";
  const [own, given] = [job.calibration, calibration].map(
    ({ widthPx, heightPx }) => `${widthPx}×${heightPx}`,
  );
  if (own === given)
    return { ...job, ...stated, calibration, ...(Object.keys(origins).length > 0 && { origins }) };
  throw new InputError(
    "frame-size",
    `The calibration is for frames of ${given} pixels, and the printer's camera has ${own}. Use this camera's calibration.`,
  );
}
