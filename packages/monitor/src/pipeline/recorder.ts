import { setImmediate as nextTurn } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import {
  compareMoments,
  type GreyImage,
  type Moment,
  momentOf,
  type Outcome,
  type Phase,
  plural,
  type Spans,
} from "@bedtwin/scene";
import type { FrameResult, BuildJob } from "../result.ts";
import type { ResultAttachments, FramePicture } from "../store/records.ts";
import type { Store } from "../store/store.ts";
import { type Capture, CaptureAnalyser } from "./capture-analyser.ts";
import { FrameWriter } from "../store/frame-writer.ts";
import { momentsBetween } from "../sources/missing-frames.ts";
import type { Judge } from "./load-judge.ts";
import { alarmsOf, type Webhook } from "../report/webhook.ts";

const MISSING = "no frame came";

/** One moment of a build, once it has been judged. */
export interface JudgedCapture {
  job: BuildJob;
  /** Rectified, one for each lamp. */
  beds: GreyImage[];
  result: FrameResult;
}

export interface CaptureOrigin {
  /** The frame's name within a watched folder. */
  file?: string;
  /** No frame came at all. */
  isMissing: boolean;
}

export interface RecorderHooks {
  onStart?(info: { buildId: number; job: BuildJob; resumedAfter: number }): void;
  /** Called once the result is in the store. */
  onResult?(result: FrameResult, origin: CaptureOrigin): void;
  onEnd?(report: WatchReport): void;
  /** A sentence on something missing, ignored or running out. */
  onNote?(note: string): void;
}

export interface RecorderOptions extends RecorderHooks {
  store: Store;
  judge: Judge;
  job: BuildJob;
  source: string;
  showsChamber?: boolean;
  /** Makes this a reanalysis, which shares that build's frames. */
  originalId?: number;
  /** Keeps these in place of the frames as they came. Being for display alone, they are written after the result. */
  previews?(judged: JudgedCapture): Promise<FramePicture[]>;
  webhook?: Pick<Webhook, "wake">;
}

/** What became of one build under a monitor. */
export interface WatchReport {
  buildId: number;
  job: BuildJob;
  /** Null if the monitor did not see the build end. */
  outcome: Outcome | null;
  /** Why the build ended early; empty if it did not. */
  reason: string;
  lastLayer: number;
  /** The moments whose frames never reached this monitor. Each has a "cannot judge" in the store. */
  missed: Moment[];
  /** `store` is the time that verdicts waited for the store. */
  timeMs: { rectify: number; analyse: number; store: number };
}

/** The user is told once so many frames have shown too little grain. */
const LOW_CONTRAST_FRAMES = 3;

/** From frames to stored verdicts, for one build of any source. A build that is in the store already is carried on. */
export class Recorder {
  readonly buildId: number;
  /** The furthest moment that has a result. */
  last?: Moment;
  #job: BuildJob;
  readonly #options: RecorderOptions;
  readonly #captureAnalyser: CaptureAnalyser;
  readonly #frames: FrameWriter;
  #storeMs = 0;
  #lowContrastFrames = 0;
  readonly #missed: Moment[] = [];
  /** Where a gap begins until there is a result. */
  #beforeFirst?: Moment;
  #previewing?: Promise<void>;
  /** The layers and phases whose frames came out of order, and so are not missing. */
  readonly #outOfOrder = new Set<string>();

  constructor(options: RecorderOptions) {
    const { store, judge, source, showsChamber = false, originalId } = options;
    const job = withReviewedZones(options);
    this.#options = options;
    this.#job = job;
    this.#captureAnalyser = new CaptureAnalyser(judge, job, showsChamber);
    this.buildId = store.beginBuild(job, source, { ...judge, showsChamber }, originalId);
    this.#frames = new FrameWriter(store, this.buildId, options.onNote);
    for (const stored of store.wholeResults(this.buildId)) {
      this.#captureAnalyser.recall(stored);
      this.#noteMoment(stored.result, stored.late);
    }
    options.onStart?.({ buildId: this.buildId, job, resumedAfter: this.last?.layer ?? 0 });
  }

  get job(): BuildJob {
    return this.#job;
  }

  *storedReferences(): Generator<Spans, void> {
    for (const { reference } of this.#options.store.wholeResults(this.buildId))
      if (reference) yield reference;
  }

  /** For what a source learns only as the build goes on. */
  describe(more: Pick<BuildJob, "layerCount" | "parts">): void {
    const job = { ...this.#job, ...more };
    if (isDeepStrictEqual(job, this.#job)) return;
    this.#job = job;
    this.#options.store.setJob(this.buildId, this.#job);
  }

  /** Says that the build has yet to begin, so that even its first frames can be missed. */
  expectFrom(firstLayer: number): void {
    this.#beforeFirst = { layer: firstLayer - 1, phase: "exposure", attempt: 1 };
  }

  /** The moments of these phases that would be passed over by going on to this one, if one layer in `step` has frames. */
  gapBefore(moment: Moment, phases: readonly Phase[], step = 1): Moment[] {
    const from = this.last ?? this.#beforeFirst;
    return (from ? momentsBetween(from, moment, phases) : []).filter(
      (each) => (moment.layer - each.layer) % step === 0 && !this.#outOfOrder.has(placeOf(each)),
    );
  }

  isLate(moment: Moment): boolean {
    return this.last !== undefined && compareMoments(moment, this.last) <= 0;
  }

  /** Gives each of those moments its "cannot judge". */
  recordGapBefore(moment: Moment, phases: readonly Phase[], step = 1): void {
    const gap = this.gapBefore(moment, phases, step);
    if (gap.length === 0) return;
    const [first, last] = [gap[0].layer, Math.max(gap.at(-1)!.layer, moment.layer - step)];
    const what = first < last ? `layers ${first}–${last}` : `layer ${first}`;
    this.#options.onNote?.(`Frames are missing in ${what}.`);
    for (const missing of gap) this.#miss(missing);
  }

  /** Gives its "cannot judge" to a moment whose frame is known to be lost. `how` ends a sentence on that frame. */
  recordMissed(moment: Moment, how: string): FrameResult {
    this.#options.onNote?.(`The frame after ${moment.phase} of layer ${moment.layer} ${how}.`);
    return this.#miss(momentOf(moment));
  }

  /** Resolves once the result and the frames are in the store, and only then may the verdict be passed on. */
  async record(capture: Capture): Promise<FrameResult> {
    const { store, previews, originalId } = this.#options;
    const { reference, files, takenAt } = capture;
    const moment = momentOf(capture);
    // A stored result is never replaced, so another frame of the same moment is stored as a further attempt.
    if (this.isLate(moment) || this.#outOfOrder.has(placeOf(moment))) {
      const earlier = store.result(this.buildId, { ...moment, attempt: undefined });
      moment.attempt = Math.max(moment.attempt, (earlier?.attempt ?? 0) + 1);
    }
    const late = Boolean(capture.isOutOfOrder) || this.isLate(moment);

    // The frames go to the disk while they are being judged.
    const writing =
      originalId || previews
        ? this.#previewing
        : this.#frames.keep(moment, capture.pictures, this.#job.layerCount);
    writing?.catch(() => {});
    const { beds, result, fault } = await this.#captureAnalyser.analyse({
      ...capture,
      ...moment,
      isOutOfOrder: late,
    });
    const startMs = performance.now();
    await writing;
    this.#commit(result, { reference, files, late, fault, takenAt });
    this.#storeMs += performance.now() - startMs;
    this.#noteContrast(result);

    if (previews) {
      const judged = { job: this.#job, beds, result };
      // The verdict leaves first, and these are made while the next frame is on its way.
      const pictures = nextTurn().then(() => (beds.length > 0 ? previews(judged) : capture.pictures));
      this.#previewing = pictures.then((kept) => store.pictures.add(this.buildId, moment, kept));
      this.#previewing.catch(() => {});
    }
    return result;
  }

  async end(outcome: Outcome | null = null, reason = ""): Promise<WatchReport> {
    try {
      await this.#previewing;
    } finally {
      this.#options.store.endBuild(this.buildId, outcome);
    }
    const report = {
      buildId: this.buildId,
      job: this.#job,
      outcome,
      reason,
      lastLayer: this.last?.layer ?? 0,
      missed: this.#missed,
      timeMs: { ...this.#captureAnalyser.timeMs, store: this.#storeMs },
    };
    this.#options.onEnd?.(report);
    return report;
  }

  /** Fog that was there from the start raises no alarm, since a camera may just be poor. Its user still has to hear of it. */
  #noteContrast({ layer, isLowContrast }: FrameResult): void {
    if (!isLowContrast || ++this.#lowContrastFrames !== LOW_CONTRAST_FRAMES) return;
    this.#options.onNote?.(
      `The powder's grain does not show in layer ${layer}, as behind a fogged window, so defects may be missed and no part will be called good. Clean the camera's window.`,
    );
  }

  #noteMoment(moment: Moment, isOutOfOrder = false): void {
    if (isOutOfOrder) this.#outOfOrder.add(placeOf(moment));
    else this.last = momentOf(moment);
  }

  #miss(moment: Moment): FrameResult {
    const result = this.#captureAnalyser.skip(moment, MISSING);
    this.#commit(result, { fault: MISSING });
    this.#missed.push(moment);
    return result;
  }

  #commit(result: FrameResult, evidence: ResultAttachments): void {
    const { store, webhook, onResult } = this.#options;
    const alarms = webhook ? alarmsOf(this.buildId, this.#job, result) : [];
    store.addResult(this.buildId, result, { ...evidence, alarms });
    this.#noteMoment(result, evidence.late);
    if (alarms.length > 0) webhook?.wake();
    onResult?.(result, { file: evidence.files?.[0].name, isMissing: evidence.fault === MISSING });
  }
}

/** The job with the zones that stand now, which for a reanalysis are those of its original's source. */
function withReviewedZones({ store, job: given, source, originalId, onNote }: RecorderOptions): BuildJob {
  const { reviewedZones: _, ...job } = given;
  const reviewedZones = store.reviews.zonesFor(originalId ? store.build(originalId)!.source : source, job);
  if (reviewedZones.length === 0) return job;
  onNote?.(`Not judged: ${plural(reviewedZones.length, "zone")} of the bed that reviewers marked to ignore.`);
  return { ...job, reviewedZones };
}

function placeOf({ layer, phase }: Moment): string {
  return `${layer} ${phase}`;
}
