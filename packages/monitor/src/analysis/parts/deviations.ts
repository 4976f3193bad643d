import {
  combineSpans,
  connectedRegions,
  countPixels,
  dilateSpans,
  type Grid,
  mapSpans,
  shiftSpans,
  type Spans,
  splitSpans,
  subtractSpans,
  uniteSpans,
} from "@bedtwin/scene";
import type { Basis, Reading } from "../../grounds.ts";
import { AREA_SHARE } from "../../metrics/area.ts";
import { MOVE_TOLERANCES, offsetMm } from "../../metrics/centroid-distance.ts";
import { HOLE_SHARE } from "../../metrics/match.ts";
import { UNPLANNED } from "../../result.ts";
import type { Bias } from "./bias.ts";
import { defectOf, type Finding, sizeAndPlace } from "../finding.ts";
import { NOTHING, outlinePx, thickParts, within } from "../masks.ts";
import type { Creep } from "./drift.ts";
import type { MeasuredPart } from "./metrics.ts";
import { type Resolution, resolutionOf } from "../resolution.ts";

/** Scan stripes turn with each layer, so a wall that is only dark shows again within this many. */
const DARK_LAYERS = 4;
/** How far a part may creep from where it began, in tolerances. Many layers measure that better than one. */
const DRIFT_TOLERANCES = 0.5;
const CREEP_CONFIDENCE = 0.8;
/** The share of a section that must be wrong for the part to count as lost. */
const GROSS_SHARE = 0.5;

/** One way in which a part can differ from its reference. */
interface Check {
  spans: Spans;
  /** The amount over its limit: more than 1 is a deviation. */
  excess: number;
  /** That amount, without its limit. */
  found: Omit<Reading, "limit">;
  summary: string;
  /** Several layers have shown it, so it is sure; and it is never gross, however much it covers. */
  isCreep?: boolean;
  /** A dark reflection would fail it too. */
  isLack?: boolean;
}

interface Layer {
  parts: MeasuredPart[];
  observed: Spans;
  /** Aligned already. */
  planned: Spans;
  /** By part. */
  creeps: ReadonlyMap<number, Creep>;
  /** Whether the metal that a part lacks may only be dark. */
  isReflection(part: MeasuredPart): boolean;
}

/** Compares metal with the reference, within what the camera can resolve. One instance follows one build. */
export class DeviationFinder {
  readonly #grid: Grid;
  readonly #resolution: Resolution;
  readonly #bias: Bias;
  /** Planned metal that is not seen, valued by the number of layers for which that has been so. */
  #unseen = NOTHING;
  /** The parts that lacked metal in the last layer. */
  #lacking = new Set<number>();

  constructor(grid: Grid, bias: Bias) {
    this.#bias = bias;
    this.#grid = grid;
    this.#resolution = resolutionOf(grid);
  }

  find({ parts, observed, planned, creeps, isReflection }: Layer): Finding[] {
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
    const gone = splitSpans(within(unseen, longUnseen));
    const lackedBefore = this.#lacking;
    this.#lacking = new Set();
    const findings = parts.flatMap((part) => {
      const { id } = part.metrics;
      const [partOutside, partHoles, partGone] = [outside, holes, gone].map(
        (masks) => masks.get(id) ?? NOTHING,
      );
      const failed = this.#check(part, partOutside, partHoles, partGone, creeps.get(id));
      if (failed.length === 0) return [];
      if (failed.some(({ isLack }) => isLack)) this.#lacking.add(id);
      // Stripes turn, so a reflection is gone by the next layer.
      const isExcused = failed.every(({ isLack }) => isLack) && !lackedBefore.has(id) && isReflection(part);
      return isExcused ? [] : this.#findingOf(part, failed);
    });
    return [...findings, ...this.#strays(outside.get(UNPLANNED) ?? NOTHING)];
  }

  #fartherThan(distancePx: number, mask: Spans, other: Spans): Spans {
    return mask.length === 0 ? mask : subtractSpans(mask, dilateSpans(other, this.#grid, distancePx));
  }

  #check(part: MeasuredPart, outside: Spans, holes: Spans, gone: Spans, creep?: Creep): Check[] {
    const { patchPixels, solidPx } = this.#resolution;
    const { id, outlineDeviationMm } = part.metrics;
    const pixels = countPixels(part.planned);
    const outline = outlinePx(part.planned);
    const thicknessPx = (2 * pixels) / outline;
    const percent = (count: number): string => `${Math.round((100 * count) / pixels)}%`;

    const checks: Check[] = [];
    const check = (name: string, spans: Spans, limit: number, summary: (count: number) => string): void => {
      const count = countPixels(spans);
      const excess = count / Math.max(patchPixels, limit);
      if (excess <= 1) return;
      checks.push({
        spans,
        excess,
        found: this.#area(name, count),
        summary: summary(count),
        isLack: spans === holes,
      });
    };
    check("Metal outside the outline", outside, 0.1 * outline, () => {
      return `Part ${id} has metal outside its outline, which is up to ${outlineDeviationMm!.toFixed(1)} mm off`;
    });
    check(
      "Holes in the section",
      holes,
      HOLE_SHARE * pixels,
      (count) => `Part ${id} lacks ${percent(count)} of its section`,
    );
    // A wall under about two pixels may never show at all.
    if (thicknessPx >= 2) {
      check(`Unseen for ${DARK_LAYERS} layers`, gone, 0.6 * pixels, (count) => {
        return `Part ${id} has lacked ${percent(count)} of its section for ${DARK_LAYERS} layers`;
      });
    }
    if (checks.length === 0 && thicknessPx >= solidPx)
      checks.push(...this.#checkSolid(part, pixels, outline));
    return checks.length === 0 && creep ? this.#checkCreep(part, creep) : checks;
  }

  #area(name: string, pixels: number): Check["found"] {
    return { name, value: pixels * this.#grid.mmPerPx ** 2, unit: "mm²" };
  }

  #checkCreep(part: MeasuredPart, { shiftPx, shrinkPx }: Creep): Check[] {
    const creepPx = Math.max(shiftPx, shrinkPx);
    const excess = creepPx / (DRIFT_TOLERANCES * this.#resolution.tolerancePx);
    if (excess <= 1) return [];
    const found = { name: "Creep", value: creepPx * this.#grid.mmPerPx, unit: "mm" } as const;
    const distance = `${found.value.toFixed(1)} mm`;
    const how =
      shiftPx > shrinkPx ? `crept ${distance} from where it began` : `shrunk by ${distance} at its rim`;
    // A thin wall that creeps by half its width differs in its whole area, and is still far from lost.
    return failedAsWhole(part, {
      excess,
      found,
      summary: `Part ${part.metrics.id} has ${how}`,
      isCreep: true,
    });
  }

  #findingOf({ metrics: { id }, planned }: MeasuredPart, checks: Check[]): Finding {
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
      gross: !checks[0].isCreep && countPixels(spans) >= grossPixels,
    };
  }

  /** Area and centroid say little about a thin or tiny section, where one dark stretch changes both. */
  #checkSolid(part: MeasuredPart, pixels: number, outline: number): Check[] {
    const {
      metrics: { id },
      seen,
      aligned,
    } = part;
    if (seen.length === 0) return [];
    const grid = this.#grid;
    const { areaFactor, edgePx } = this.#bias;

    // The bias was learned on other sections, perhaps of other thickness, so either reading of it may excuse.
    const areas = [countPixels(seen) / areaFactor, countPixels(seen) - edgePx * outline];
    const errorPixels = Math.min(...areas.map((area) => Math.abs(area - pixels)));
    const areaExcess = errorPixels / (AREA_SHARE * pixels + outline);
    if (areaExcess > 1) {
      const summary = `Part ${id} has ${Math.round((100 * areas[0]) / pixels)}% of its planned area`;
      const found = this.#area("Error in area", errorPixels);
      return failedAsWhole(part, { excess: areaExcess, found, summary, isLack: areas[0] < pixels });
    }

    const offset = offsetMm(aligned, seen, grid);
    const movedMm = Math.hypot(...offset);
    const moveExcess = movedMm / (MOVE_TOLERANCES * this.#resolution.tolerancePx * grid.mmPerPx);
    if (moveExcess <= 1) return [];
    // A dark patch moves the centroid too, but then moving the reference after it explains nothing.
    const [columns, rows] = offset.map((mm) => Math.round(mm / grid.mmPerPx));
    const [here, there] = [aligned, shiftSpans(aligned, grid, columns, -rows)].map((mask) =>
      countPixels(subtractSpans(seen, mask)),
    );
    return there < here / 2
      ? failedAsWhole(part, {
          excess: moveExcess,
          found: { name: "Shift of the centroid", value: movedMm, unit: "mm" },
          summary: `Part ${id} has moved by ${movedMm.toFixed(1)} mm`,
        })
      : [];
  }

  /** Never gross: a reference may simply leave out supports, or a part that someone added at the machine. */
  #strays(unplanned: Spans): Finding[] {
    return connectedRegions(unplanned).flatMap((spans) => {
      const excess = countPixels(spans) / this.#resolution.patchPixels;
      if (excess <= 1) return [];
      const defect = defectOf("deviation", spans, this.#grid, confidenceOf(excess), []);
      const summary = `Metal where no part is planned, ${sizeAndPlace(defect)}`;
      return {
        kind: "deviation",
        defect,
        summary,
        basis: basisOf([{ excess, found: this.#area("Unplanned metal", countPixels(spans)) }]),
        suggestion: "Check that the reference is this job's, and look for a piece that has broken off.",
      };
    });
  }
}

function failedAsWhole({ seen, aligned }: MeasuredPart, check: Omit<Check, "spans">): Check[] {
  const spans = combineSpans(seen, aligned, (a, b) => Number(!a !== !b));
  return spans.length > 0 ? [{ spans, ...check }] : [];
}

function basisOf(checks: Pick<Check, "found" | "excess">[]): Basis {
  return {
    source: "reference",
    readings: checks.map(({ found, excess }) => ({ ...found, limit: found.value / excess })),
  };
}

/** A half at the limit, and nearer to 1 the farther beyond it. */
function confidenceOf(excess: number): number {
  return excess / (excess + 1);
}
