import { type GreyImage, InputError, type Moment } from "@bedtwin/scene";
import { Analyser } from "./analyser.ts";
import type { FrameResult, BuildJob } from "../result.ts";
import { ignoreChamber } from "../segment/ignore-chamber.ts";
import { BedViewCache } from "../rectify/bed-view-cache.ts";
import type { Judge } from "./judge.ts";
import type { Capture } from "./recorder.ts";

export interface Examination {
  /** Rectified, one for each lamp. Empty if there is a fault. */
  beds: GreyImage[];
  result: FrameResult;
  /** Why the look could not be judged. */
  fault?: string;
}

/** Rectifies and analyses the looks of one build. */
export class Examiner {
  /** The build's own, which takes frames in order only. */
  readonly analyser: Analyser;
  readonly timeMs = { rectify: 0, analyse: 0 };
  readonly #job: BuildJob;
  readonly #beds = new BedViewCache();
  readonly #newAnalyser: () => Analyser;

  constructor({ segmenter, policy, model }: Judge, job: BuildJob, showsChamber: boolean) {
    const { grid, recoatDirection } = job;
    const options = { grid, recoatDirection, policy, annotation: model.annotation };
    this.#job = job;
    this.#newAnalyser = () => new Analyser(showsChamber ? ignoreChamber(segmenter) : segmenter, options);
    this.analyser = this.#newAnalyser();
  }

  /** A late look is judged by itself, and joins no incident. */
  async examine(moment: Moment, look: Capture, isLate: boolean): Promise<Examination> {
    const analyser = isLate ? this.#newAnalyser() : this.analyser;
    const { calibration, grid } = this.#job;
    const startMs = performance.now();
    let { fault } = look;
    const beds = await Promise.all(
      (fault ? [] : look.pictures).map((each) =>
        this.#beds.bedOf(each, each.calibration ?? calibration, grid),
      ),
    ).catch((error: unknown) => {
      // A frame that cannot be read costs its own verdict; any other failure ends the watch.
      if (!(error instanceof InputError)) throw error;
      fault = error.message;
      return [];
    });
    const rectifiedMs = performance.now();
    const result = fault
      ? analyser.skip(moment, fault)
      : await analyser.analyse(moment, beds, look.reference);
    this.timeMs.rectify += rectifiedMs - startMs;
    this.timeMs.analyse += performance.now() - rectifiedMs;
    return { beds, fault, result: isLate ? { ...result, incidents: [], notify: [] } : result };
  }
}
