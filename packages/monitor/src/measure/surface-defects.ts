import {
  cellsToPixels,
  countPixels,
  dilateSpans,
  type Grid,
  intersectSpans,
  mapSpans,
  MAX_PART_ID,
  type Moment,
  NOTHING,
  pixelsByValue,
  rowsOf,
  type Spans,
  subtractSpans,
  type SurfaceDefect,
  transposeSpans,
  uniteSpans,
} from "@bedtwin/scene";
import type { Basis } from "../grounds.ts";
import type { Defect, FrameResult, RecoatDirection } from "../result.ts";
import type { Seen } from "../segment/lamps.ts";
import { cellRegions, patchRegions } from "./cell-regions.ts";
import { defectOf, type FrameFinding, sizeAndPlace } from "./finding.ts";
import type { Exposed } from "./parts/witness.ts";
import { isStarvedBand, toEndOfStroke } from "./short-feed.ts";
import type { Soot } from "./soot.ts";

/** How far from its part lifted metal can show, and how near to a short feed it is only uncovered. */
const REACH_MM = 2;
/** A part that has ended, or was excluded, can stand out of the powder for at least this many references. */
const REMEMBERED = 50;
/** Metal that has lifted can show again for this many layers. */
const LIFTED_LAYERS = 10;

/** The share of a region that must lie on something to be that thing. */
const MOSTLY = 0.8;
const SOOT_CONFIDENCE = 0.9;

interface Region {
  kind: SurfaceDefect;
  spans: Spans;
  confidence: number;
  basis: Basis;
}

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
  /** Where parts have lain lately, in two spells so that the older can be forgotten. */
  #footprints = [NOTHING, NOTHING];
  #references = 0;
  #lifted: { layer: number; spans: Spans }[] = [];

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

  /** Takes note of what a frame was found to show. */
  note({ layer, defects }: Pick<FrameResult, "layer" | "defects">): void {
    const lifted = defects
      .filter(({ kind }) => kind === "super-elevation")
      .map(({ spans }) => ({ layer, spans }));
    this.#lifted = [...this.#lifted.filter((old) => layer - old.layer < LIFTED_LAYERS), ...lifted];
  }

  find({ phase, attempt }: Moment, segmentation: Seen, exposed: Exposed): FrameFinding[] {
    const grid = this.#grid;
    const { cellPx, columns } = segmentation.cells;
    const all = (segmentation.only === "patches" ? patchRegions : cellRegions)(segmentation, grid.mmPerPx)
      .map((region) => ({ ...region, spans: this.#onBed(region.cells, cellPx) }))
      .filter((region) => phase === "recoat" || !this.#isDarkMelt(region, exposed, cellPx));
    const lifted = all.filter(({ kind }) => kind === "super-elevation").map(({ spans }) => spans);
    const regions = all.flatMap((region): Region | Region[] => {
      if (region.kind === "debris" && this.#isLiftedEdge(region.spans, lifted))
        return { ...region, kind: "super-elevation" };
      // One that a second recoat has not filled is a streak after all.
      const isStarved =
        region.kind === "streak" &&
        attempt === 1 &&
        isStarvedBand(region.cells, cellPx, segmentation.picture, grid.mmPerPx, this.#stroke);
      if (region.kind !== "short-feed" && !isStarved) return region;
      if (this.#isLiftedFace(region.spans, lifted)) return [];
      return {
        ...region,
        kind: "short-feed",
        spans: this.#onBed(toEndOfStroke(region.cells, columns, this.#stroke), cellPx),
      };
    });
    const shortFeed = uniteSpans(
      regions.filter(({ kind }) => kind === "short-feed").map(({ spans }) => spans),
    );

    return withSoot(regions, exposed.soot).flatMap(({ kind, spans, confidence, basis }) => {
      const parts =
        kind === "super-elevation" ? this.#liftedParts(spans, shortFeed) : idsUnder(spans, this.#latest);
      return parts ? surfaceFinding(defectOf(kind, spans, grid, confidence, parts), basis) : [];
    });
  }

  #onBed(cells: Spans, cellPx: number): Spans {
    return cellsToPixels(this.#transposed ? transposeSpans(cells) : cells, cellPx, this.#grid);
  }

  #around(mask: Spans): Spans {
    return dilateSpans(mask, this.#grid, Math.round(REACH_MM / this.#grid.mmPerPx));
  }

  /** A dark part can pass for a lump, and a support for soot. But they lie where melting was planned. */
  #isDarkMelt({ kind, spans }: Region, { picture, metal }: Exposed, cellPx: number): boolean {
    if (kind !== "debris" && kind !== "spatter") return false;
    const planned = dilateSpans(rowsOf(this.#latest, spans), this.#grid, cellPx);
    if (countPixels(intersectSpans(spans, planned)) < MOSTLY * countPixels(spans)) return false;
    if (kind === "spatter") return true;
    // A lump on a bright part has bright metal round it, if any.
    const around = dilateSpans(spans, this.#grid, cellPx);
    const melted = intersectSpans(rowsOf(metal, around), around);
    return picture.grey(melted) < picture.grey(subtractSpans(around, melted));
  }

  /** Lifted metal can be as dark as a lump. But a lump is swept away, and does not lie where metal keeps showing. */
  #isLiftedEdge(spans: Spans, lifted: Spans[]): boolean {
    const around = this.#around(spans);
    const lately = [...lifted, ...this.#lifted.map((each) => each.spans)];
    return (
      lately.some((metal) => intersectSpans(around, metal).length > 0) &&
      this.#liftedParts(spans, NOTHING) !== undefined
    );
  }

  /** A wide lifted face is as bare as a short feed, but it ends with its part, and a short feed runs on. */
  #isLiftedFace(bare: Spans, lifted: Spans[]): boolean {
    if (lifted.length === 0 || this.#references === 0) return false;
    const offParts = subtractSpans(bare, this.#around(this.#footprints[0]));
    return (
      countPixels(offParts) < 0.1 * countPixels(bare) &&
      intersectSpans(this.#around(bare), uniteSpans(lifted)).length > 0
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

/** All spatter has one cause, so the model's and the soot are one defect. */
function withSoot(regions: Region[], { spans: soot, readings }: Soot): Region[] {
  if (soot.length === 0) return regions;
  // The laser unsettles rippled powder round the melt, which darkens it too.
  const ripples = uniteSpans(regions.filter(({ kind }) => kind === "hopping").map(({ spans }) => spans));
  if (countPixels(intersectSpans(soot, ripples)) >= MOSTLY * countPixels(soot)) return regions;
  const spatter = regions.filter(({ kind }) => kind === "spatter");
  const spans = uniteSpans([soot, ...spatter.map((region) => region.spans)]);
  // The soot alone would have been reported, but the model's scores are the more telling.
  const basis = spatter[0]?.basis ?? { source: "soot", readings };
  return [
    ...regions.filter((region) => !spatter.includes(region)),
    { kind: "spatter", spans, confidence: SOOT_CONFIDENCE, basis },
  ];
}

export function surfaceFinding(defect: Defect, basis: Basis): FrameFinding {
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
