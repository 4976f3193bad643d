import {
  type Direction,
  type Look,
  type Machine,
  paintSpans,
  SpanReader,
  type Spans,
  SUPPORT,
} from "@bedtwin/scene";
import { Material, type Surface } from "../bed/surface.ts";
import { Random } from "../random.ts";
import type { Reflectance } from "./reflectance.ts";
import { hash, hashKey, Pattern, texel } from "./texture.ts";

/** Soot varies slowly, so it is worked out in cells of this many pixels. */
const CELL_PX = 4;

/** A support is mostly powder, so it gives this share of a part's soot. */
const SUPPORT_SHARE = 0.3;

/** The share of a shadow that shows over buried metal, where the old powder was melted away. */
const OVER_METAL = 0.3;

/** Only the thickest soot, this share of a shadow's length, shows through the next layer. */
const BURIED_LENGTH = 0.3;

/** Less darkening than this is less than half a step of reflectance. */
const UNSEEN = 0.004;

interface Cells {
  columns: number;
  rows: number;
  values: Float32Array;
}

interface Shadow {
  reflectance: Reflectance;
  material: Uint8Array;
  /** 1 over the metal. */
  covered: Uint8Array;
  /** The darkening at each cell of the row in hand. */
  darks: Float64Array;
  graininess: number;
  key: number;
}

/**
 * Darkens the powder downwind of `metal`, as every sound layer does on some machines. After a recoat, `metal` is the
 * last layer's: its soot shows through the new powder, dragged along the stroke.
 */
export function addSootShadows(
  reflectance: Reflectance,
  surface: Surface,
  metal: Spans,
  { look, gasFlow, recoater }: Machine,
  seed: number,
): void {
  const { grid, phase, layer, material } = surface;
  const { afterExposure, afterRecoat, lengthMm, dragMm, blurMm } = look.sootShadows;
  const darkening = phase === "recoat" ? afterRecoat : afterExposure;
  if (darkening === 0 || metal.length === 0) return;
  const cellMm = CELL_PX * grid.mmPerPx;
  const cells = coverageOf(metal, grid.width, grid.height);
  const coverage = cells.values.slice();
  smear(cells, gasFlow, ((phase === "recoat" ? BURIED_LENGTH : 1) * lengthMm) / cellMm);
  if (phase === "recoat") bury(cells, coverage, recoater.direction, dragMm / cellMm);
  for (const direction of ["+x", "-x", "+y", "-y"] as const) smear(cells, direction, blurMm / cellMm / 1.4);

  const random = new Random(seed, "soot-shadows", layer, phase);
  const [uneven, grain, key] = [new Pattern(8, random), new Pattern(0.8, random), hashKey(random)];
  // The stated darkening is that of the thickest soot outside the parts.
  const thickest = thickestOutside(cells.values, coverage);
  const gain = (darkening * random.between(0.8, 1.2)) / thickest;
  // Fresh soot lies in grains, which the next layer smooths over.
  const graininess = new Random(seed, "soot-grain").between(0.08, 0.45) * (phase === "recoat" ? 0.35 : 1);
  const shadow: Shadow = {
    reflectance,
    material,
    covered: paintSpans(metal, new Uint8Array(material.length), grid.width, 1),
    darks: new Float64Array(cells.columns + 1),
    graininess,
    key,
  };
  for (let row = 0; row < grid.height; row++) {
    const down = Math.max(0, Math.min(cells.rows - 1.001, (row + 0.5) / CELL_PX - 0.5));
    readRow(cells, down, gain, 1.15 * thickest, uneven.row(row >> 2), shadow.darks);
    darkenRow(shadow, row, grain.row(row));
  }
}

/** Darkens a row's powder, going evenly from the middle of one cell to that of the next. */
function darkenRow(shadow: Shadow, row: number, grainRow: number): void {
  const { reflectance, material, covered, darks } = shadow;
  const { values, grid } = reflectance;
  const graininess = +shadow.graininess;
  const key = shadow.key | 0;
  const width = grid.width | 0;
  let touchedFrom = -1;
  for (let cell = 0, left = darks[0]; cell < darks.length; left = darks[cell++]) {
    const origin = cell * CELL_PX - CELL_PX / 2;
    const start = Math.max(0, origin);
    const end = Math.min(width, origin + CELL_PX);
    if (left + darks[cell] <= 2 * UNSEEN || start >= end) {
      if (touchedFrom >= 0) reflectance.touch(row, touchedFrom, start);
      touchedFrom = -1;
      continue;
    }
    if (touchedFrom < 0) touchedFrom = start;
    const step = (darks[cell] - left) / CELL_PX;
    let smooth = left + step * (start - origin + 0.5);
    for (let column = start, at = row * width + start; column < end; column++, at++, smooth += step) {
      if (material[at] !== Material.powder) continue;
      const dark = smooth * (covered[at] ? OVER_METAL : 1) * (1 + graininess * texel(grainRow, column));
      // Rounding at random leaves no contour lines.
      values[at] = dark < 1 ? (values[at] * (1 - dark) + hash(key, at)) | 0 : 0;
    }
  }
  if (touchedFrom >= 0) reflectance.touch(row, touchedFrom, width);
}

/** Whether sound parts leave soot shadows or ghosts in the powder. */
export function hasStains({ sootShadows, ghosts }: Look): boolean {
  return [sootShadows.afterExposure, sootShadows.afterRecoat, ...Object.values(ghosts)].some(Boolean);
}

function coverageOf(metal: Spans, width: number, height: number): Cells {
  const [columns, rows] = [width, height].map((side) => Math.max(2, Math.ceil(side / CELL_PX)));
  const values = new Float32Array(columns * rows);
  for (const run = new SpanReader(metal); run.next();) {
    const first = Math.floor(run.row / CELL_PX) * columns;
    const share = (run.value < SUPPORT ? 1 : SUPPORT_SHARE) / CELL_PX ** 2;
    for (let column = run.start; column < run.end; column++)
      values[first + ((column / CELL_PX) | 0)] += share;
  }
  return { columns, rows, values };
}

/** A recoat drags the soot along its stroke. What lay on the metal was melted into it. */
function bury(cells: Cells, coverage: Float32Array, stroke: Direction, reach: number): void {
  const { values } = cells;
  for (let at = 0; at < values.length; at++) values[at] *= coverage[at] > 0.9 ? 0.25 : 1 - 0.3 * coverage[at];
  const dragged = values.slice();
  smear({ ...cells, values: dragged }, stroke, reach);
  for (let at = 0; at < values.length; at++)
    values[at] = Math.max(values[at], 0.5 * values[at] + dragged[at]);
}

function thickestOutside(soot: Float32Array, coverage: Float32Array): number {
  let thickest = 0.1;
  for (let at = 0; at < soot.length; at++) if (coverage[at] === 0 && soot[at] > thickest) thickest = soot[at];
  return thickest;
}

/** The darkening between two rows of cells, from soot that is at `most` so thick. The last cell is repeated. */
function readRow(
  { columns, values }: Cells,
  down: number,
  gain: number,
  most: number,
  unevenRow: number,
  darks: Float64Array,
): void {
  const share = down - Math.floor(down);
  const count = columns | 0;
  const first = (Math.floor(down) * count) | 0;
  for (let cell = 0; cell <= count; cell++) {
    const at = first + Math.min(cell, count - 1);
    const soot = values[at] + (values[at + count] - values[at]) * share;
    darks[cell] = gain * (soot < most ? soot : most) * (1 + 0.25 * texel(unevenRow, cell));
  }
}

/** Carries each value along a direction of the bed, fading by a factor of e in `reach` cells. */
function smear({ columns, rows, values }: Cells, direction: Direction, reach: number): void {
  const kept = reach / (reach + 1);
  const alongRows = direction.endsWith("x");
  const [lines, length] = alongRows ? [rows, columns] : [columns, rows];
  const [lineStep, stride] = alongRows ? [columns, 1] : [1, columns];
  // The bed's y runs up the rows.
  const forward = direction === "+x" || direction === "-y";
  const step = forward ? stride : -stride;
  for (let line = 0; line < lines; line++) {
    let at = line * lineStep + (forward ? 0 : (length - 1) * stride);
    for (let left = length, carried = 0; left > 0; left--, at += step) {
      values[at] = carried = kept * carried + (1 - kept) * values[at];
    }
  }
}
