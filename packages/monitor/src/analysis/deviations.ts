import {
  combineSpans,
  connectedRegions,
  countPixels,
  dilateSpans,
  type Grid,
  mapSpans,
  type Point,
  shiftSpans,
  type Spans,
  splitSpans,
  uniteSpans,
} from "@bedtwin/scene";
import { UNPLANNED } from "../result.ts";
import { Bias } from "./bias.ts";
import { defectOf, type Finding, sizeAndPlace } from "./finding.ts";
import { NOTHING, outlinePx, thickParts, within, without } from "./masks.ts";
import type { MeasuredPart } from "./metrics.ts";
import { type Resolution, resolutionOf } from "./resolution.ts";

/** Scan stripes turn with each layer, so a wall that is only dark shows again within this many. */
const DARK_LAYERS = 4;
/** The share of a part's section that may be a hole, or by which its area may be off. */
const HOLE_SHARE = 0.15;
const AREA_SHARE = 0.1;
/** How far a centroid may move, in tolerances. The margin keeps a move of exactly one from counting. */
const MOVE_TOLERANCES = 1.1;
/** The share of a section that must be wrong for the part to count as lost. */
const GROSS_SHARE = 0.5;

/** One way in which a part can differ from its reference. */
interface Check {
  spans: Spans;
  /** The amount over its limit: more than 1 is a deviation. */
  excess: number;
  summary: string;
}

/** Compares metal with the reference, within what the camera can resolve. One instance follows one build. */
export class DeviationFinder {
  readonly #grid: Grid;
  readonly #resolution: Resolution;
  readonly #bias = new Bias();
  /** Planned metal that is not seen, valued by the number of layers for which that has been so. */
  #unseen = NOTHING;

  constructor(grid: Grid) {
    this.#grid = grid;
    this.#resolution = resolutionOf(grid);
  }

  find(parts: MeasuredPart[], observed: Spans, reference: Spans): Finding[] {
    const grid = this.#grid;
    const { tolerancePx, solidPx } = this.#resolution;
    const planned = this.#moved(reference, this.#bias.offsetMm);

    const absent = without(planned, observed);
    const unseen = this.#fartherThan(tolerancePx, absent, observed);
    this.#unseen = combineSpans(
      unseen,
      this.#unseen,
      (now, layers) => now && Math.min(DARK_LAYERS, layers + 1),
    );
    const longUnseen = mapSpans(this.#unseen, (layers) => Number(layers === DARK_LAYERS));

    const outside = splitSpans(this.#fartherThan(tolerancePx, without(observed, planned), planned));
    const holes = splitSpans(thickParts(absent, grid, solidPx >> 1));
    const gone = splitSpans(within(unseen, longUnseen));
    const findings = parts.flatMap((part) => {
      const [partOutside, partHoles, partGone] = [outside, holes, gone].map(
        (masks) => masks.get(part.metrics.id) ?? NOTHING,
      );
      return this.#judge(part, partOutside, partHoles, partGone) ?? [];
    });
    // Learning comes last, so that a frame never excuses itself.
    this.#bias.learn(parts);
    return [...findings, ...this.#strays(outside.get(UNPLANNED) ?? NOTHING)];
  }

  #fartherThan(distancePx: number, mask: Spans, other: Spans): Spans {
    return mask.length === 0 ? mask : without(mask, dilateSpans(other, this.#grid, distancePx));
  }

  #judge(part: MeasuredPart, outside: Spans, holes: Spans, gone: Spans): Finding | undefined {
    const { patchPixels, solidPx } = this.#resolution;
    const { id, centroidDistanceMm } = part.metrics;
    const pixels = countPixels(part.planned);
    const outline = outlinePx(part.planned);
    const thicknessPx = (2 * pixels) / outline;
    const percent = (count: number): string => `${Math.round((100 * count) / pixels)}%`;

    const checks: Check[] = [];
    const check = (spans: Spans, limit: number, summary: (count: number) => string): void => {
      const count = countPixels(spans);
      const excess = count / Math.max(patchPixels, limit);
      if (excess > 1) checks.push({ spans, excess, summary: summary(count) });
    };
    check(outside, 0.1 * outline, () => {
      return `Part ${id} has metal outside its outline, and its centroid is ${centroidDistanceMm!.toFixed(1)} mm off`;
    });
    check(holes, HOLE_SHARE * pixels, (count) => `Part ${id} lacks ${percent(count)} of its section`);
    // A wall under about two pixels may never show at all.
    if (thicknessPx >= 2) {
      check(gone, 0.6 * pixels, (count) => {
        return `Part ${id} has lacked ${percent(count)} of its section for ${DARK_LAYERS} layers`;
      });
    }
    if (checks.length === 0 && thicknessPx >= solidPx)
      checks.push(...this.#checkSolid(part, pixels, outline));
    if (checks.length === 0) return undefined;

    const spans = uniteSpans(checks.map((failed) => failed.spans));
    const excess = Math.max(...checks.map((failed) => failed.excess));
    return {
      defect: defectOf("deviation", spans, this.#grid, confidenceOf(excess), [id]),
      summary: checks[0].summary,
      gross: countPixels(spans) >= Math.max(GROSS_SHARE * pixels, solidPx ** 2),
    };
  }

  /** Area and centroid say little about a thin or tiny section, where one dark stretch changes both. */
  #checkSolid(
    { metrics: { id }, seen, planned, offsetMm }: MeasuredPart,
    pixels: number,
    outline: number,
  ): Check[] {
    if (!offsetMm) return [];
    const grid = this.#grid;
    const failed = (excess: number, summary: string): Check[] => {
      const spans = combineSpans(seen, planned, (a, b) => Number(!a !== !b));
      return spans.length > 0 ? [{ spans, excess, summary }] : [];
    };

    const area = countPixels(seen) / this.#bias.areaFactor;
    const areaExcess = Math.abs(area - pixels) / (AREA_SHARE * pixels + outline);
    if (areaExcess > 1)
      return failed(areaExcess, `Part ${id} has ${Math.round((100 * area) / pixels)}% of its planned area`);

    const movedMm = Math.hypot(offsetMm[0] - this.#bias.offsetMm[0], offsetMm[1] - this.#bias.offsetMm[1]);
    const moveExcess = movedMm / (MOVE_TOLERANCES * this.#resolution.tolerancePx * grid.mmPerPx);
    if (moveExcess <= 1) return [];
    // A dark patch moves the centroid too, but then moving the reference after it explains nothing.
    const [unexplainedHere, unexplainedThere] = [this.#bias.offsetMm, offsetMm].map((offset) =>
      countPixels(without(seen, this.#moved(planned, offset))),
    );
    return unexplainedThere < unexplainedHere / 2
      ? failed(moveExcess, `Part ${id} has moved by ${movedMm.toFixed(1)} mm`)
      : [];
  }

  #moved(mask: Spans, offsetMm: Point): Spans {
    const [columns, rows] = offsetMm.map((mm) => Math.round(mm / this.#grid.mmPerPx));
    return columns || rows ? shiftSpans(mask, this.#grid, columns, -rows) : mask;
  }

  /** Never gross: a reference may simply leave out supports, or a part that someone added at the machine. */
  #strays(unplanned: Spans): Finding[] {
    return connectedRegions(unplanned).flatMap((spans) => {
      const excess = countPixels(spans) / this.#resolution.patchPixels;
      if (excess <= 1) return [];
      const defect = defectOf("deviation", spans, this.#grid, confidenceOf(excess), []);
      return { defect, summary: `Metal where no part is planned, ${sizeAndPlace(defect)}`, gross: false };
    });
  }
}

/** A half at the limit, and nearer to 1 the farther beyond it. */
function confidenceOf(excess: number): number {
  return excess / (excess + 1);
}
