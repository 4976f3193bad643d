import {
  combineSpans,
  countPixels,
  type Grid,
  outlinePx,
  shiftSpans,
  type Spans,
  subtractSpans,
} from "@bedtwin/scene";
import type { LimitReading } from "../../grounds.ts";
import { AREA_SHARE } from "../metrics/area.ts";
import { MOVE_TOLERANCES, offsetMm } from "../metrics/centroid-distance.ts";
import { HOLE_SHARE } from "../metrics/match.ts";
import { type Resolution, resolutionOf } from "../resolution.ts";
import type { MeasurementBias } from "./bias.ts";
import type { EdgeDrift } from "./drift.ts";
import type { MeasuredPart } from "./measure-parts.ts";

/** Scan stripes turn with each layer, so a wall that is only dark shows again within this many. */
export const DARK_LAYERS = 4;
/** How far a part may creep from where it began, in tolerances. Many layers measure that better than one. */
const DRIFT_TOLERANCES = 0.5;

/** One way in which a part can differ from its reference. */
export interface PartCheck {
  spans: Spans;
  /** The amount over its limit: more than 1 is a deviation. */
  excess: number;
  /** That amount, without its limit. */
  found: Omit<LimitReading, "limit">;
  summary: string;
  /** Several layers have shown it, so it is sure; and it is never gross, however much it covers. */
  isCreep?: boolean;
  /** The part has crept as well. */
  hasCrept?: boolean;
}

/** Checks one part in one layer against its limits. */
export class PartChecker {
  readonly #grid: Grid;
  readonly #resolution: Resolution;
  readonly #bias: MeasurementBias;

  constructor(grid: Grid, bias: MeasurementBias) {
    this.#bias = bias;
    this.#grid = grid;
    this.#resolution = resolutionOf(grid);
  }

  /** The masks are the part's metal `outside` its outline, the `holes` in its section, and what has long been `gone`. */
  failures(part: MeasuredPart, outside: Spans, holes: Spans, gone: Spans, creep?: EdgeDrift): PartCheck[] {
    const { patchPixels, solidPx } = this.#resolution;
    const { id, outlineDeviationMm } = part.metrics;
    const pixels = countPixels(part.planned);
    const outline = outlinePx(part.planned);
    const thicknessPx = (2 * pixels) / outline;
    const percent = (count: number): string => `${Math.round((100 * count) / pixels)}%`;

    const checks: PartCheck[] = [];
    const check = (name: string, spans: Spans, limit: number, summary: (count: number) => string): void => {
      const count = countPixels(spans);
      const excess = count / Math.max(patchPixels, limit);
      if (excess <= 1) return;
      checks.push({
        spans,
        excess,
        found: areaFound(name, count, this.#grid),
        summary: summary(count),
      });
    };
    check("Metal outside the outline", outside, 0.1 * outline, () => {
      return `Part ${id} has metal outside its outline, which is up to ${outlineDeviationMm!.toFixed(1)} mm off`;
    });
    check(
      "Holes in the section",
      holes,
      HOLE_SHARE * pixels,
      (count) => `Part ${id} has holes over ${percent(count)} of its section`,
    );
    // A wall under about two pixels may never show at all.
    if (thicknessPx >= 2) {
      check(`Unseen for ${DARK_LAYERS} layers`, gone, 0.6 * pixels, (count) => {
        return `Part ${id} has lacked ${percent(count)} of its section for ${DARK_LAYERS} layers`;
      });
    }
    if (checks.length === 0 && thicknessPx >= solidPx)
      checks.push(...this.#checkSolid(part, pixels, outline));
    const crept = creep ? this.#checkCreep(part, creep) : [];
    return checks.length === 0 ? crept : checks.map((failed) => ({ ...failed, hasCrept: crept.length > 0 }));
  }

  /** Area and centroid say little about a thin or tiny section, where one dark stretch changes both. */
  #checkSolid(part: MeasuredPart, pixels: number, outline: number): PartCheck[] {
    const {
      metrics: { id },
      seen,
      aligned,
    } = part;
    if (seen.length === 0) return [];
    const grid = this.#grid;
    const { areaFactor, edgePx } = this.#bias;

    // The bias was learned on other sections, perhaps of other thickness, so it is applied both as a factor and for
    // each pixel of outline, and the smaller error counts.
    const areas = [countPixels(seen) / areaFactor, countPixels(seen) - edgePx * outline];
    const errorPixels = Math.min(...areas.map((area) => Math.abs(area - pixels)));
    const areaExcess = errorPixels / (AREA_SHARE * pixels + outline);
    if (areaExcess > 1) {
      const summary = `Part ${id} has ${Math.round((100 * areas[0]) / pixels)}% of its planned area`;
      const found = areaFound("Error in area", errorPixels, grid);
      return failedAsWhole(part, { excess: areaExcess, found, summary });
    }

    const offset = offsetMm(aligned, seen, grid);
    const movedMm = Math.hypot(...offset);
    const moveExcess = movedMm / (MOVE_TOLERANCES * this.#resolution.tolerancePx * grid.mmPerPx);
    if (moveExcess <= 1) return [];
    // A dark patch moves the centroid too. So it counts as a move only if shifting the reference by that offset fits
    // the metal much better.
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

  #checkCreep(part: MeasuredPart, { shiftPx, shrinkPx }: EdgeDrift): PartCheck[] {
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
}

export function areaFound(name: string, pixels: number, { mmPerPx }: Grid): PartCheck["found"] {
  return { name, value: pixels * mmPerPx ** 2, unit: "mm²" };
}

function failedAsWhole({ seen, aligned }: MeasuredPart, check: Omit<PartCheck, "spans">): PartCheck[] {
  const spans = combineSpans(seen, aligned, (a, b) => Number(!a !== !b));
  return spans.length > 0 ? [{ spans, ...check }] : [];
}
