import {
  compareMoments,
  type GreyImage,
  InputError,
  type Moment,
  momentOf,
  type Spans,
  subtractSpans,
  transposeSpans,
} from "@bedtwin/scene";
import { BedViewCache } from "../rectify/bed-view-cache.ts";
import { ignoredZones, zoneCover } from "../rectify/ignored-zones.ts";
import type { BuildJob, FrameResult } from "../result.ts";
import { ignoreChamber } from "../segment/ignore-chamber.ts";
import type { FramePicture, SourceFile, StoredPicture, WholeResult } from "../store/records.ts";
import { Analyser } from "./analyser.ts";
import { withIgnoredZones } from "./zoned-segmenter.ts";
import type { Judge } from "./load-judge.ts";

/** The frames of one moment, as a source delivers them. */
export interface Capture extends Moment {
  /** As they came, one for each lamp. `image` spares decoding one again, and `calibration` replaces the job's. */
  pictures: (FramePicture & { image?: GreyImage } & Partial<Pick<StoredPicture, "calibration">>)[];
  reference?: Spans;
  /** Why it cannot be judged, if the source knows that already. */
  fault?: string;
  /** It does not follow the build's last frame, and the build does not go on from it. */
  isOutOfOrder?: boolean;
  takenAt?: string;
  files?: SourceFile[];
}

export interface CaptureAnalysis {
  /** Rectified, one for each lamp. Empty if there is a fault. */
  beds: GreyImage[];
  result: FrameResult;
  /** Why the capture could not be judged. */
  fault?: string;
}

/** Rectifies the captures of one build and passes them to an `Analyser`. Every frame source goes through this. */
export class CaptureAnalyser {
  readonly timeMs = { rectify: 0, analyse: 0 };
  /** The highest id of an incident so far. */
  lastIncidentId = 0;
  readonly #job: BuildJob;
  readonly #beds = new BedViewCache();
  readonly #zones?: { spans: Spans; cover(bed: GreyImage): GreyImage };
  readonly #newAnalyser: () => Analyser;
  readonly #inOrder: Analyser;
  /** Frames that come out of order have an analyser of their own, for as long as each follows the one before. */
  #outOfOrder?: { analyser: Analyser; last: Moment };

  constructor({ segmenter: whole, policy, model }: Judge, job: BuildJob, showsChamber: boolean) {
    const { grid, recoatDirection } = job;
    const spans = ignoredZones(job);
    let segmenter = showsChamber ? ignoreChamber(whole) : whole;
    if (spans)
      segmenter = withIgnoredZones(segmenter, recoatDirection.endsWith("y") ? transposeSpans(spans) : spans);
    const nextIncidentId = (): number => ++this.lastIncidentId;
    const options = { grid, recoatDirection, policy, annotation: model.annotation, nextIncidentId };
    this.#job = job;
    this.#zones = spans && { spans, cover: zoneCover(spans, grid) };
    this.#newAnalyser = () => new Analyser(segmenter, options);
    this.#inOrder = this.#newAnalyser();
  }

  async analyse(capture: Capture): Promise<CaptureAnalysis> {
    const moment = momentOf(capture);
    const analyser = capture.isOutOfOrder ? this.#analyserOutOfOrder(moment) : this.#inOrder;
    const { calibration, grid, bits } = this.#job;
    const startMs = performance.now();
    let { fault } = capture;
    const beds = await Promise.all(
      (fault ? [] : capture.pictures).map((each) =>
        this.#beds.bedOf(each, each.calibration ?? calibration, grid, bits),
      ),
    ).catch((error: unknown) => {
      // An unreadable frame is recorded as unjudged. Any other error ends the analysis.
      if (!(error instanceof InputError)) throw error;
      fault = error.message;
      return [];
    });
    const covered = this.#zones ? beds.map(this.#zones.cover) : beds;
    const rectifiedMs = performance.now();
    const result = fault
      ? analyser.skip(moment, fault)
      : await analyser.analyse(moment, covered, this.#seenOf(capture.reference));
    this.timeMs.rectify += rectifiedMs - startMs;
    this.timeMs.analyse += performance.now() - rectifiedMs;
    return { beds, fault, result };
  }

  /** The result of a moment that has no frame. */
  skip(moment: Moment, why: string): FrameResult {
    return this.#inOrder.skip(moment, why);
  }

  /** Takes a stored result back in. Call this for each, in the order in which they were stored. */
  recall({ result, reference, late }: WholeResult): void {
    if (!late) this.#inOrder.recall(result, this.#seenOf(reference));
    this.lastIncidentId = Math.max(this.lastIncidentId, ...result.incidents.map(({ id }) => id));
  }

  #seenOf(reference: Spans | undefined): Spans | undefined {
    return reference && this.#zones ? subtractSpans(reference, this.#zones.spans) : reference;
  }

  #analyserOutOfOrder(moment: Moment): Analyser {
    const earlier = this.#outOfOrder;
    // Frames that lie far apart must not count as consecutive for rules that count layers.
    const follows =
      earlier && compareMoments(earlier.last, moment) < 0 && moment.layer - earlier.last.layer <= 2;
    this.#outOfOrder = { analyser: follows ? earlier.analyser : this.#newAnalyser(), last: moment };
    return this.#outOfOrder.analyser;
  }
}
