import {
  countPixels,
  dilateSpans,
  type Grid,
  mapSpans,
  MAX_PART_ID,
  resampleReference,
  shiftSpans,
  type Spans,
  SpanWriter,
  subtractSpans,
  type SurfaceDefect,
  uniteSpans,
} from "@bedtwin/scene";
import type { Segmentation } from "../model/segmenter.ts";
import type { Defect, Stroke } from "../result.ts";
import { cellRegions } from "./cell-regions.ts";
import { defectOf, type Finding, sizeAndPlace } from "./finding.ts";
import { NOTHING, pixelsByValue, rowsOf, transposeSpans, within } from "./masks.ts";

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
};

/** Turns a model's scores into defects on the bed, in the light of where the parts are. */
export class SurfaceDefectFinder {
  readonly #grid: Grid;
  readonly #stroke: Stroke;
  /** The model saw the bed with rows and columns swapped. */
  readonly #transposed: boolean;
  #latest = NOTHING;
  /** Where parts have lain lately, in two spells so that the older can be forgotten. */
  #footprints = [NOTHING, NOTHING];
  #references = 0;

  constructor(grid: Grid, stroke: Stroke) {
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

  find(segmentation: Segmentation): Finding[] {
    const grid = this.#grid;
    const { cellPx, columns } = segmentation.cells;
    const all = cellRegions(segmentation, grid.mmPerPx).map(({ kind, cells, confidence }) => {
      return { kind, cells, spans: this.#onBed(cells, cellPx), confidence };
    });
    const lifted = all.filter(({ kind }) => kind === "super-elevation").map(({ spans }) => spans);
    const regions = all.flatMap((region) => {
      if (region.kind !== "short-feed") return region;
      if (this.#isLiftedFace(region.spans, lifted)) return [];
      return { ...region, spans: this.#onBed(toEndOfStroke(region.cells, columns, this.#stroke), cellPx) };
    });
    const shortFeed = uniteSpans(
      regions.filter(({ kind }) => kind === "short-feed").map(({ spans }) => spans),
    );

    return regions.flatMap(({ kind, spans, confidence }) => {
      const parts =
        kind === "super-elevation" ? this.#liftedParts(spans, shortFeed) : idsUnder(spans, this.#latest);
      return parts ? surfaceFinding(defectOf(kind, spans, grid, confidence, parts)) : [];
    });
  }

  #onBed(cells: Spans, cellPx: number): Spans {
    const [width, height] = [this.#grid.width, this.#grid.height].map((side) => Math.ceil(side / cellPx));
    const spans = this.#transposed ? transposeSpans(cells) : cells;
    const pixels = resampleReference({ width, height, spans }, width * cellPx, height * cellPx);
    // The last cells can reach past the bed's edge.
    return shiftSpans(pixels, this.#grid, 0, 0);
  }

  #around(mask: Spans): Spans {
    return dilateSpans(mask, this.#grid, Math.round(REACH_MM / this.#grid.mmPerPx));
  }

  /** A wide lifted face is as bare as a short feed, but it ends with its part, and a short feed runs on. */
  #isLiftedFace(bare: Spans, lifted: Spans[]): boolean {
    if (lifted.length === 0 || this.#references === 0) return false;
    const offParts = subtractSpans(bare, this.#around(this.#footprints[0]));
    return (
      countPixels(offParts) < 0.1 * countPixels(bare) &&
      within(this.#around(bare), uniteSpans(lifted)).length > 0
    );
  }

  /** The parts that this metal belongs to, or undefined if it cannot be a lifted part. */
  #liftedParts(spans: Spans, shortFeed: Spans): number[] | undefined {
    const around = this.#around(spans);
    if (idsUnder(around, shortFeed).length > 0) return undefined;
    if (this.#references === 0) return [];
    return this.#footprints.map((footprint) => idsUnder(around, footprint)).find((ids) => ids.length > 0);
  }
}

/** A model sees where the powder ran out, and the parts left bare. The rest of each such lane is short too. */
function toEndOfStroke(cells: Spans, columns: number, stroke: Stroke): Spans {
  if (stroke === "x" || stroke === "y") return cells;
  const rightwards = stroke === "+x" || stroke === "-y";
  const writer = new SpanWriter();
  for (let at = 0; at < cells.length; at += 4) {
    if (rightwards && cells[at] !== cells[at - 4]) writer.add(cells[at], cells[at + 1], columns, 1);
    if (!rightwards && cells[at] !== cells[at + 4]) writer.add(cells[at], 0, cells[at + 2], 1);
  }
  return writer.finish();
}

export function surfaceFinding(defect: Defect): Finding {
  const { kind, parts } = defect;
  const named =
    parts.length > 1 ? `parts ${parts.slice(0, -1).join(", ")} and ${parts.at(-1)}` : `part ${parts}`;
  const onParts = parts.length > 0 && parts.length <= 3 ? `, on ${named}` : "";
  return { kind, defect, summary: `${NAMES[kind as SurfaceDefect]}, ${sizeAndPlace(defect)}${onParts}` };
}

function idsUnder(spans: Spans, mask: Spans): number[] {
  return [...pixelsByValue(within(rowsOf(mask, spans), spans)).keys()].sort((a, b) => a - b);
}
