import {
  cellsToPixels,
  connectedRegions,
  countPixels,
  dilateSpans,
  firstPixel,
  type Grid,
  intersectSpans,
  median,
  NOTHING,
  paintSpans,
  SpanReader,
  type Spans,
  toSpans,
  uniteSpans,
} from "@bedtwin/scene";
import type { LimitReading } from "../grounds.ts";
import { CELL_SAMPLES, type MaskedFrame } from "./masked-frame.ts";

const CELL_MM = 3;
/** The melt has a dark rim, and a lens smears it. */
const RIM_PX = 2;
/** Soot takes this share of the powder's light, and this many times the cells' median change, which is noise. */
const FAINT = { share: 0.035, noises: 5 };
/** A plume covers this many cells, and is darkest within so many of the melt. */
const PLUME = { cells: 2, reach: 3 };
/** Plumes count once this much of them is darker still. */
const THICK = { times: 1.35, areaMm2: 15 };
/** How much of a layer's darkening goes into the usual. */
const LEARNING = 0.2;

export interface Soot {
  spans: Spans;
  readings: LimitReading[];
}

export const NO_SOOT: Soot = { spans: NOTHING, readings: [] };

/**
 * Finds soot that is too thin to tell from uneven light in one frame, as powder that has darkened since its recoat.
 * What darkens in every layer is left out: a support that the reference omits, or the parked recoater's shadow.
 */
export class SootFinder {
  readonly #grid: Grid;
  readonly #cellPx: number;
  readonly #cells: Grid;
  /** By cell; NaN where powder has not yet been seen to lie beside the melt. */
  readonly #usual: Float32Array;
  /** By pixel; all zero between calls. */
  readonly #melt: Uint8Array;

  constructor(grid: Grid) {
    const cellPx = (this.#cellPx = Math.max(CELL_SAMPLES, Math.round(CELL_MM / grid.mmPerPx)));
    const [width, height] = [grid.width, grid.height].map((side) => Math.floor(side / cellPx));
    this.#grid = grid;
    this.#cells = { width, height, mmPerPx: cellPx * grid.mmPerPx };
    this.#usual = new Float32Array(width * height).fill(NaN);
    this.#melt = new Uint8Array(grid.width * grid.height);
  }

  /** The soot round what was `melted`; nothing if the layer's recoat was not seen. */
  find(picture: MaskedFrame, melted: Spans[]): Soot {
    if (!picture.before) return NO_SOOT;
    const [cells, usual] = [this.#cells, this.#usual];
    const melt = dilateSpans(uniteSpans(melted), this.#grid, RIM_PX);
    const { width } = this.#grid;
    const kept = picture.keptByCell(
      picture.before,
      cells,
      this.#cellPx,
      paintSpans(melt, this.#melt, width, 1),
      width,
    );
    paintSpans(melt, this.#melt, width, 0);
    const ofPowder = (values: Float32Array): Float32Array =>
      values.filter((value, cell) => cell % 7 === 0 && !Number.isNaN(value));
    const gain = median(ofPowder(kept));
    const darkening = kept.map((share) => 1 - share / gain);
    const fresh = darkening.map((share, cell) => share - Math.max(0, usual[cell]));
    const faint = Math.max(FAINT.share, FAINT.noises * median(ofPowder(fresh).map(Math.abs)));

    const isFaint = new Uint8Array(fresh.length);
    fresh.forEach((share, cell) => {
      if (share >= faint) isFaint[cell] = 1;
      else usual[cell] = Number.isNaN(share) ? darkening[cell] : Math.max(0, usual[cell]) + LEARNING * share;
    });
    if (!isFaint.includes(1)) return NO_SOOT;
    const near = dilateSpans(this.#cellsUnder(melt), cells, PLUME.reach);
    const thick = toSpans(
      isFaint.map((_, cell) => Number(fresh[cell] >= THICK.times * faint)),
      cells.width,
    );
    const plumes = connectedRegions(toSpans(isFaint, cells.width)).filter(
      (plume) =>
        countPixels(plume) >= PLUME.cells &&
        intersectSpans(darkestOf(plume, fresh, cells.width), near).length > 0,
    );
    const soot = uniteSpans(plumes);
    const thickMm2 = countPixels(intersectSpans(soot, thick)) * cells.mmPerPx ** 2;
    if (thickMm2 < THICK.areaMm2) return NO_SOOT;
    const [row, column] = darkestOf(soot, fresh, cells.width);
    return {
      spans: cellsToPixels(soot, this.#cellPx, this.#grid),
      readings: [
        {
          name: "Darkening since the recoat",
          value: fresh[row * cells.width + column],
          limit: THICK.times * faint,
          unit: "%",
        },
        { name: "Area past that limit", value: thickMm2, limit: THICK.areaMm2, unit: "mm²" },
      ],
    };
  }

  #cellsUnder(mask: Spans): Spans {
    const [cellPx, { width }] = [this.#cellPx, this.#cells];
    const covered = new Uint8Array(this.#usual.length);
    for (const run = new SpanReader(mask); run.next();) {
      const first = Math.floor(run.row / cellPx) * width;
      const end = Math.min(width, Math.ceil(run.end / cellPx));
      covered.fill(1, first + Math.floor(run.start / cellPx), first + end);
    }
    return toSpans(covered, width);
  }
}

function darkestOf(region: Spans, darkening: Float32Array, width: number): Spans {
  let darkest = firstPixel(region, width);
  for (const run = new SpanReader(region); run.next();) {
    for (let cell = run.row * width + run.start; cell < run.row * width + run.end; cell++)
      if (darkening[cell] > darkening[darkest]) darkest = cell;
  }
  return Uint16Array.of(Math.floor(darkest / width), darkest % width, (darkest % width) + 1, 1);
}
