import {
  BedtwinError,
  dilateSpans,
  type Direction,
  type GreyImage,
  type Grid,
  mapSpans,
  type Moment,
  type Spans,
  SUPPORT,
} from "@bedtwin/scene";
import type { Segmenter } from "../model/segmenter.ts";
import type { Policy } from "../policy/policy.ts";
import { type FrameResult, UNPLANNED } from "../result.ts";
import { Attributor } from "./attribution.ts";
import { Decider } from "./decision.ts";
import { DeviationFinder } from "./deviations.ts";
import type { Finding } from "./finding.ts";
import { whyUnfit } from "./fitness.ts";
import { NOTHING, transposeImage, transposeSpans, without } from "./masks.ts";
import { measureParts } from "./metrics.ts";
import { resolutionOf } from "./resolution.ts";
import { SurfaceDefectFinder } from "./surface-defects.ts";

type Measurement = Pick<FrameResult, "observed" | "parts"> & { deviations: Finding[] };

const QUIET = { suggestion: "", confirm: false, incidents: [], notify: [] };

export interface AnalyserOptions {
  grid: Grid;
  recoatDirection: Direction;
  policy?: Policy;
}

/** From a picture of the bed to a verdict. One instance follows one build, and takes its frames in order. */
export class Analyser {
  readonly #segmenter: Segmenter;
  readonly #grid: Grid;
  /** Models expect the stroke along the rows. */
  readonly #transposed: boolean;
  readonly #surface: SurfaceDefectFinder;
  readonly #attributor: Attributor;
  readonly #deviations: DeviationFinder;
  readonly #decider: Decider;

  constructor(segmenter: Segmenter, { grid, recoatDirection }: AnalyserOptions) {
    this.#segmenter = segmenter;
    this.#grid = grid;
    this.#transposed = recoatDirection.endsWith("y");
    this.#surface = new SurfaceDefectFinder(grid, this.#transposed);
    this.#attributor = new Attributor(grid);
    this.#deviations = new DeviationFinder(grid);
    this.#decider = new Decider(this.#transposed ? "y" : "x");
  }

  /** `bed` is rectified to the grid. `reference` is the plan of this layer, with its supports if they are known. */
  async analyse(
    { layer, phase, attempt }: Moment,
    beds: GreyImage | GreyImage[],
    reference?: Spans,
  ): Promise<FrameResult> {
    const [bed] = [beds].flat();
    const moment = { layer, phase, attempt };
    const { width, height } = this.#grid;
    if (bed.width !== width || bed.height !== height) {
      const sizes = `${bed.width}×${bed.height} pixels, but the bed's grid is ${width}×${height}`;
      throw new BedtwinError("wrong-frame-size", `The frame is ${sizes}. Rectify it first.`);
    }
    if (reference) this.#surface.remember(reference);
    const unfit = whyUnfit(bed);
    if (unfit) return unjudged(moment, unfit);

    const segmentation = await this.#segmenter.segment(this.#transposed ? transposeImage(bed) : bed, phase);
    const metal = this.#transposed ? transposeSpans(segmentation.metal) : segmentation.metal;
    const { observed, parts, deviations } =
      phase === "exposure" && reference
        ? this.#measure(metal, reference)
        : { observed: mapSpans(metal, () => UNPLANNED), parts: [], deviations: [] };
    const findings = [...this.#surface.find(segmentation), ...deviations];
    const { action, reason } = this.#decider.decide(moment, findings);
    const defects = findings.map(({ defect }) => defect);
    return { ...moment, judged: true, action, reason, ...QUIET, defects, parts, observed };
  }

  /** The result for a frame that is missing or cannot be read. */
  skip(moment: Moment, why: string): FrameResult {
    return unjudged(moment, why);
  }

  /** Takes a stored result back in, so that a restarted monitor carries on as if it had never stopped. */
  recall(result: FrameResult, reference?: Spans): void {
    if (reference) this.#surface.remember(reference);
    if (reference && result.judged && result.phase === "exposure") this.#measure(result.observed, reference);
  }

  #measure(metal: Spans, reference: Spans): Measurement {
    const grid = this.#grid;
    const planned = mapSpans(reference, (value) => (value & SUPPORT ? 0 : value));
    const supports = mapSpans(reference, (value) => value & SUPPORT);
    const onSupports = without(dilateSpans(supports, grid, resolutionOf(grid).tolerancePx), planned);
    const observed = this.#attributor.attribute(without(metal, onSupports), planned);
    const parts = measureParts(observed, planned, grid);
    const deviations = this.#deviations.find(parts, observed, planned);
    return { observed, parts: parts.map(({ metrics }) => metrics), deviations };
  }
}

/** The result for a frame that says nothing about the bed. It is never taken to mean that all is well. */
export function unjudged(moment: Moment, why: string): FrameResult {
  const reason = `Cannot judge: ${why.replace(/\.$/, "")}.`;
  return {
    ...moment,
    judged: false,
    action: "alarm",
    reason,
    ...QUIET,
    defects: [],
    parts: [],
    observed: NOTHING,
  };
}
