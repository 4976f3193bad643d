import {
  cellsToPixels,
  connectedRegions,
  dilateSpans,
  type Grid,
  intersectSpans,
  mapSpans,
  MAX_PART_ID,
  NOTHING,
  pixelsByValue,
  rowsOf,
  SpanReader,
  type Spans,
  type SurfaceDefect,
  transposeSpans,
  uniteSpans,
} from "@bedtwin/scene";
import type { FindingBasis } from "../grounds.ts";
import type { Defect, RecoatDirection } from "../result.ts";
import { likelyCells, scoresOf, type Segmentation, type Segmenter } from "../segment/segmenter.ts";
import { cellRegions, patchRegions } from "./cell-regions.ts";
import { defectOf, type FrameFinding, sizeAndPlace } from "./finding.ts";
import { isNarrowShortFeed, extendToEndOfStroke } from "./short-feed.ts";

/** How far from its part lifted metal can show, and how near to a short feed it is only uncovered. */
const REACH_MM = 2;
/** A part that has ended, or was excluded, can stand out of the powder for at least this many references. */
const REMEMBERED = 50;

const NAMES: Record<SurfaceDefect, string> = {
  "super-elevation": "Metal stands above the powder",
  streak: "The blade leaves a streak",
  hopping: "The blade has hopped",
  "short-feed": "Powder is short",
  debris: "Debris lies on the bed",
  spatter: "Spatter lies on the bed",
  anomaly: "The powder is disturbed",
};

/** Turns a model's scores into defects on the bed, in the light of where the parts are. */
export class SurfaceDefectFinder {
  readonly #grid: Grid;
  readonly #stroke: RecoatDirection;
  /** The model saw the bed with rows and columns swapped. */
  readonly #transposed: boolean;
  #latest = NOTHING;
  /** The pixels that parts have covered recently, in two generations so that the older can be dropped. */
  #footprints = [NOTHING, NOTHING];
  #references = 0;
  /** The lifted metal that the frame before showed. */
  #lifted = NOTHING;

  constructor(grid: Grid, stroke: RecoatDirection) {
    this.#grid = grid;
    this.#stroke = stroke;
    this.#transposed = stroke.endsWith("y");
  }

  /** Takes note of a layer's parts and supports. */
  remember(reference: Spans): void {
    this.#latest = mapSpans(reference, (value) => value & MAX_PART_ID);
    const [recent, older] = this.#footprints;
    this.#footprints =
      ++this.#references % REMEMBERED === 0
        ? [this.#latest, recent]
        : [uniteSpans([this.#latest, recent]), older];
  }

  find(seen: Segmentation, only: Segmenter["only"]): FrameFinding[] {
    const segmentation = this.#withPlan(seen);
    const grid = this.#grid;
    const { cellPx, columns } = segmentation.cells;
    const regions = (only === "patches" ? patchRegions : cellRegions)(segmentation, grid.mmPerPx).map(
      (region) => {
        const isShort = region.kind === "short-feed" || isNarrowShortFeed(region, segmentation, this.#stroke);
        return isShort
          ? {
              ...region,
              kind: "short-feed" as const,
              spans: this.#onBed(extendToEndOfStroke(region.cells, columns, this.#stroke), cellPx),
            }
          : { ...region, spans: this.#onBed(region.cells, cellPx) };
      },
    );
    const shortFeed = uniteSpans(
      regions.filter(({ kind }) => kind === "short-feed").map(({ spans }) => spans),
    );
    const placed = regions.flatMap((region) => {
      const { kind, spans } = region;
      const parts =
        kind === "super-elevation" ? this.#liftedParts(spans, shortFeed) : idsUnder(spans, this.#latest);
      return parts ? { ...region, parts } : [];
    });
    const lifted = uniteSpans(
      placed.filter(({ kind }) => kind === "super-elevation").map(({ spans }) => spans),
    );
    // One cause is reported once. A lifted tip looks like a lump, most of all when it is no longer melted.
    const sameCause: Partial<Record<SurfaceDefect, Spans>> = {
      anomaly: shortFeed,
      debris: only ? NOTHING : uniteSpans([lifted, this.#lifted]),
    };
    this.#lifted = lifted;
    return placed
      .filter(({ kind, spans }) => intersectSpans(spans, sameCause[kind] ?? NOTHING).length === 0)
      .map(({ kind, spans, confidence, parts, basis }) =>
        surfaceFinding(defectOf(kind, spans, grid, confidence, parts), basis),
      );
  }

  /** Where on the bed the model sees supports. */
  supportsIn({ supports, cells }: Segmentation): Spans {
    return supports ? this.#onBed(likelyCells(supports, cells.columns), cells.cellPx) : NOTHING;
  }

  /**
   * A lifted corner looks much like a lump, and the model does not know the plan. So where it finds lifted metal likely,
   * and a part lies there, the score for lifted metal is that for any disturbance.
   */
  #withPlan(seen: Segmentation): Segmentation {
    const { columns, cellPx } = seen.cells;
    const onParts = connectedRegions(likelyCells(scoresOf("super-elevation", seen), columns)).filter(
      (cells) => idsUnder(this.#onBed(cells, cellPx), this.#latest).length > 0,
    );
    if (onParts.length === 0) return seen;
    const raised = { ...seen, defects: seen.defects.slice() };
    const [lifted, disturbed] = [scoresOf("super-elevation", raised), scoresOf("anomaly", raised)];
    for (const run = new SpanReader(uniteSpans(onParts)); run.next();)
      for (let cell = run.row * columns + run.start; cell < run.row * columns + run.end; cell++)
        lifted[cell] = Math.max(lifted[cell], disturbed[cell] ?? 0);
    return raised;
  }

  #onBed(cells: Spans, cellPx: number): Spans {
    return cellsToPixels(this.#transposed ? transposeSpans(cells) : cells, cellPx, this.#grid);
  }

  #around(mask: Spans): Spans {
    return dilateSpans(mask, this.#grid, Math.round(REACH_MM / this.#grid.mmPerPx));
  }

  /** The parts that this metal belongs to, or undefined if it cannot be a lifted part. */
  #liftedParts(spans: Spans, shortFeed: Spans): number[] | undefined {
    const around = this.#around(spans);
    if (idsUnder(around, shortFeed).length > 0) return undefined;
    if (this.#references === 0) return [];
    return this.#footprints.map((footprint) => idsUnder(around, footprint)).find((ids) => ids.length > 0);
  }
}

export function surfaceFinding(defect: Defect, basis: FindingBasis): FrameFinding {
  const { kind, parts } = defect;
  const named =
    parts.length > 1 ? `parts ${parts.slice(0, -1).join(", ")} and ${parts.at(-1)}` : `part ${parts}`;
  const onParts = parts.length > 0 && parts.length <= 3 ? `, on ${named}` : "";
  return {
    kind,
    defect,
    basis,
    summary: `${NAMES[kind as SurfaceDefect]}, ${sizeAndPlace(defect)}${onParts}`,
  };
}

function idsUnder(spans: Spans, mask: Spans): number[] {
  return [...pixelsByValue(intersectSpans(rowsOf(mask, spans), spans)).keys()].sort((a, b) => a - b);
}
