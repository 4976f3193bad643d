import {
  BedtwinError,
  type GreyImage,
  type Grid,
  intersectSpans,
  mapSpans,
  type Moment,
  NOTHING,
  type Spans,
  transposeImage,
  transposeSpans,
  uniteSpans,
} from "@bedtwin/scene";
import { Decider } from "../decide/decider.ts";
import { type Policy, policySchema } from "../decide/policy/policy.ts";
import type { FindingBasis, LimitReading } from "../grounds.ts";
import type { FrameFinding } from "../measure/finding.ts";
import type { Annotation } from "../measure/parts/annotation.ts";
import { LayerMeasurer, type LayerMeasurement, type SeenMetal } from "../measure/parts/layer-measurer.ts";
import { isUnmelted } from "../measure/parts/unmelted.ts";
import { SurfaceDefectFinder, surfaceFinding } from "../measure/surface-defects.ts";
import { FrameQuality } from "../quality/frame-quality.ts";
import { type FrameResult, UNPLANNED, type RecoatDirection } from "../result.ts";
import { segmentTogether } from "../segment/lamps.ts";
import type { Segmenter } from "../segment/segmenter.ts";

/** The grounds of a stored finding are in the store already. */
const RECALLED: FindingBasis = { source: "model", readings: [] };

/** Where the model gives its mask a lower mean probability than this, a difference from the plan is no deviation. */
const SURE_MASK = 0.9;

export interface AnalyserOptions {
  grid: Grid;
  recoatDirection: RecoatDirection;
  /** The `default` preset if left out. */
  policy?: Policy;
  /** `tracking` if left out. */
  annotation?: Annotation;
  /** Numbers each new incident, for analysers that share a build. By default they count from 1. */
  nextIncidentId?: () => number;
}

/** From pictures of the bed to a verdict. One instance follows one build, and takes its frames in order. */
export class Analyser {
  readonly #segmenter: Segmenter;
  readonly #grid: Grid;
  /** Models expect the stroke along the rows. */
  readonly #transposed: boolean;
  /** One for each lamp. */
  readonly #quality: FrameQuality[] = [];
  readonly #surface: SurfaceDefectFinder;
  readonly #measurer: LayerMeasurer;
  readonly #decider: Decider;
  /** The last frames that were judged, and which lamps they lack. */
  #last: (Moment & { beds: GreyImage[]; lamps: string }) | undefined;

  constructor(
    segmenter: Segmenter,
    {
      grid,
      recoatDirection,
      policy = policySchema.parse({}),
      annotation = "tracking",
      nextIncidentId,
    }: AnalyserOptions,
  ) {
    this.#segmenter = segmenter;
    this.#grid = grid;
    this.#transposed = recoatDirection.endsWith("y");
    this.#surface = new SurfaceDefectFinder(grid, recoatDirection);
    this.#measurer = new LayerMeasurer(grid, annotation);
    this.#decider = new Decider(grid, this.#transposed ? "y" : "x", policy, nextIncidentId);
  }

  /**
   * `beds` are rectified to the grid, one for each lamp; those that are fit to judge are used together.
   * `reference` is the plan of this layer, with its supports if they are known.
   */
  async analyse(moment: Moment, beds: GreyImage | GreyImage[], reference?: Spans): Promise<FrameResult> {
    const transposed = this.#transposed;
    const { layer, phase, attempt } = moment;
    const pictures = [beds].flat().map((bed) => this.#forModel(bed));
    if (pictures.length === 0) return this.skip(moment, "no frame came");
    const planned = reference && this.#measurer.align(reference);
    if (planned) this.#surface.remember(planned);
    const unfit = pictures.map((picture, lamp) =>
      (this.#quality[lamp] ??= new FrameQuality()).whyUnfit(moment, picture),
    );
    const fit = pictures.filter((_, lamp) => !unfit[lamp]);
    if (fit.length === 0) return this.skip(moment, unfit[0]!.why, unfit[0]!.suggestion, unfit[0]!.readings);

    const before = this.#framesBefore(moment, fit, unfit.map(Boolean).join());
    const segmentation = await segmentTogether(this.#segmenter, fit, phase, before);
    const onBed = (spans: Spans): Spans => (transposed ? transposeSpans(spans) : spans);
    const seen: SeenMetal = {
      metal: onBed(segmentation.metal),
      supports: phase === "exposure" && reference ? this.#surface.supportsIn(segmentation) : NOTHING,
      isSure(place) {
        const turned = onBed(place);
        return (
          (segmentation.certaintyIn?.(turned) ?? 1) >= SURE_MASK &&
          !(before && isUnmelted(turned, segmentation.metal, fit[0], before[0]))
        );
      },
    };
    const { observed, parts, findings: ofParts } = this.#measure(moment, seen, reference);
    const findings = [...this.#surface.find(segmentation, this.#segmenter.only), ...ofParts];
    const defects = findings.flatMap(({ defect }) => defect ?? []);
    return {
      layer,
      phase,
      attempt,
      judged: true,
      ...(this.#quality.every((quality, lamp) => unfit[lamp] ?? quality.isLowContrast) && {
        isLowContrast: true,
      }),
      ...this.#decider.decide(moment, findings),
      defects,
      parts,
      observed,
    };
  }

  /** The result for a frame that is missing or says nothing about the bed. It never means that all is well. */
  skip(
    { layer, phase, attempt }: Moment,
    why: string,
    suggestion?: string,
    readings: LimitReading[] = [],
  ): FrameResult {
    const summary = `Cannot judge: ${why.replace(/\.$/, "")}`;
    const decision = this.#decider.decide({ layer, phase, attempt }, [
      { kind: "unjudged", summary, suggestion, basis: { source: "camera", readings } },
    ]);
    return { layer, phase, attempt, judged: false, ...decision, defects: [], parts: [], observed: NOTHING };
  }

  /** Takes a stored result back in, so that a restarted monitor carries on with the same bias and incidents. */
  recall(result: FrameResult, reference?: Spans): void {
    if (reference) this.#surface.remember(this.#measurer.align(reference));
    if (!result.judged)
      return this.#decider.recall(result, [{ kind: "unjudged", summary: result.reason, basis: RECALLED }]);
    const onSurface: FrameFinding[] = result.defects
      .filter(({ kind }) => kind !== "deviation")
      .map((defect) => surfaceFinding(defect, RECALLED));
    // The model's confidence is not stored, but the deviations that passed the confidence check are.
    const deviations = uniteSpans(
      result.defects.filter(({ kind }) => kind === "deviation").map(({ spans }) => spans),
    );
    const seen: SeenMetal = {
      metal: mapSpans(result.observed, () => 1),
      supports: NOTHING,
      isSure: (place) => intersectSpans(place, deviations).length > 0,
    };
    this.#decider.recall(result, [...onSurface, ...this.#measure(result, seen, reference).findings]);
  }

  /** Keeps these frames, and gives back those of the phase just before, if they were taken under the same lamps. */
  #framesBefore(moment: Moment, beds: GreyImage[], lamps: string): GreyImage[] | undefined {
    const last = this.#last;
    this.#last = { ...moment, beds, lamps };
    const [phase, layer] =
      moment.phase === "exposure" ? ["recoat", moment.layer] : ["exposure", moment.layer - 1];
    return last?.phase === phase && last.layer === layer && last.lamps === lamps ? last.beds : undefined;
  }

  /** A copy, which is kept for the next phase, while the caller may use its own memory again. */
  #forModel(bed: GreyImage): GreyImage {
    const { width, height } = this.#grid;
    if (bed.width !== width || bed.height !== height) {
      const sizes = `${bed.width}×${bed.height} pixels, but the bed's grid is ${width}×${height}`;
      throw new BedtwinError("wrong-frame-size", `The frame is ${sizes}. Rectify it first.`);
    }
    return this.#transposed ? transposeImage(bed) : { width, height, data: new Uint8Array(bed.data) };
  }

  #measure({ phase }: Moment, seen: SeenMetal, reference: Spans | undefined): LayerMeasurement {
    if (phase === "exposure" && reference && this.#segmenter.only !== "patches")
      return this.#measurer.measure(seen, reference);
    return { observed: mapSpans(seen.metal, () => UNPLANNED), parts: [], findings: [] };
  }
}
