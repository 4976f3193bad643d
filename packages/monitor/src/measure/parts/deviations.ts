import {
  combineSpans,
  connectedRegions,
  countPixels,
  dilateSpans,
  type Grid,
  intersectSpans,
  mapSpans,
  NOTHING,
  type Spans,
  splitSpans,
  subtractSpans,
  thickParts,
  uniteSpans,
} from "@bedtwin/scene";
import type { FindingBasis } from "../../grounds.ts";
import { UNPLANNED } from "../../result.ts";
import { defectOf, type FrameFinding, sizeAndPlace } from "../finding.ts";
import { type Resolution, resolutionOf } from "../resolution.ts";
import type { MeasurementBias } from "./bias.ts";
import { areaFound, type PartCheck, DARK_LAYERS, PartChecker } from "./checks.ts";
import type { EdgeDrift } from "./drift.ts";
import type { MeasuredPart } from "./measure-parts.ts";

const CREEP_CONFIDENCE = 0.8;
/** The share of a section that must be wrong for the part to count as lost. */
const GROSS_SHARE = 0.5;

interface Layer {
  parts: MeasuredPart[];
  observed: Spans;
  /** Aligned already. */
  planned: Spans;
  /** By part. */
  creeps: ReadonlyMap<number, EdgeDrift>;
}

/** Compares metal with the reference, within what the camera can resolve. One instance follows one build. */
export class DeviationFinder {
  readonly #grid: Grid;
  readonly #resolution: Resolution;
  readonly #checker: PartChecker;
  /** Planned metal that is not seen, valued by the number of layers for which that has been so. */
  #unseen = NOTHING;

  constructor(grid: Grid, bias: MeasurementBias) {
    this.#checker = new PartChecker(grid, bias);
    this.#grid = grid;
    this.#resolution = resolutionOf(grid);
  }

  find({ parts, observed, planned, creeps }: Layer): FrameFinding[] {
    const grid = this.#grid;
    const { tolerancePx, solidPx } = this.#resolution;

    const absent = subtractSpans(planned, observed);
    const unseen = this.#fartherThan(tolerancePx, absent, observed);
    this.#unseen = combineSpans(
      unseen,
      this.#unseen,
      (now, layers) => now && Math.min(DARK_LAYERS, layers + 1),
    );
    const longUnseen = mapSpans(this.#unseen, (layers) => Number(layers === DARK_LAYERS));

    const outside = splitSpans(this.#fartherThan(tolerancePx, subtractSpans(observed, planned), planned));
    const holes = splitSpans(thickParts(absent, grid, solidPx >> 1));
    const gone = splitSpans(intersectSpans(unseen, longUnseen));
    const findings = parts.flatMap((part) => {
      const { id } = part.metrics;
      const [partOutside, partHoles, partGone] = [outside, holes, gone].map(
        (masks) => masks.get(id) ?? NOTHING,
      );
      const failed = this.#checker.failures(part, partOutside, partHoles, partGone, creeps.get(id));
      return failed.length === 0 ? [] : this.#findingOf(part, failed);
    });
    return [...findings, ...this.#strays(outside.get(UNPLANNED) ?? NOTHING)];
  }

  #fartherThan(distancePx: number, mask: Spans, other: Spans): Spans {
    return mask.length === 0 ? mask : subtractSpans(mask, dilateSpans(other, this.#grid, distancePx));
  }

  #findingOf({ metrics: { id }, planned }: MeasuredPart, checks: PartCheck[]): FrameFinding {
    const grossPixels = Math.max(GROSS_SHARE * countPixels(planned), this.#resolution.solidPx ** 2);
    const spans = uniteSpans(checks.map((failed) => failed.spans));
    const excess = Math.max(...checks.map((failed) => failed.excess));
    return {
      kind: "deviation",
      defect: defectOf(
        "deviation",
        spans,
        this.#grid,
        checks[0].isCreep ? CREEP_CONFIDENCE : confidenceOf(excess),
        [id],
      ),
      summary: checks[0].summary,
      basis: basisOf(checks),
      isCreep: checks[0].isCreep || checks[0].hasCrept,
      gross: !checks[0].isCreep && countPixels(spans) >= grossPixels,
    };
  }

  /**
   * Metal outside every part. It is never `gross`, since a reference may leave out supports, or a part that was added
   * at the machine.
   */
  #strays(unplanned: Spans): FrameFinding[] {
    return connectedRegions(unplanned).flatMap((spans) => {
      const excess = countPixels(spans) / this.#resolution.patchPixels;
      if (excess <= 1) return [];
      const defect = defectOf("deviation", spans, this.#grid, confidenceOf(excess), []);
      const summary = `Metal where no part is planned, ${sizeAndPlace(defect)}`;
      return {
        kind: "deviation",
        defect,
        summary,
        basis: basisOf([{ excess, found: areaFound("Unplanned metal", countPixels(spans), this.#grid) }]),
        suggestion: "Check that the reference is this job's, and look for a piece that has broken off.",
      };
    });
  }
}

function basisOf(checks: Pick<PartCheck, "found" | "excess">[]): FindingBasis {
  return {
    source: "reference",
    readings: checks.map(({ found, excess }) => ({ ...found, limit: found.value / excess })),
  };
}

/** 0.5 at the limit, and nearer to 1 the farther beyond it. */
function confidenceOf(excess: number): number {
  return excess / (excess + 1);
}
