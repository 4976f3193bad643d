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
  if (phase === "recoat") {
    // The soot on the metal was melted into it.
    cells.values = cells.values.map((soot, at) =>
      coverage[at] > 0.9 ? soot / 4 : soot * (1 - 0.3 * coverage[at]),
    );
    const dragged = { ...cells, values: cells.values.slice() };
    smear(dragged, recoater.direction, dragMm / cellMm);
    cells.values = cells.values.map((soot, at) => Math.max(soot, 0.5 * soot + dragged.values[at]));
  }
  for (const direction of ["+x", "-x", "+y", "-y"] as const) smear(cells, direction, blurMm / cellMm / 1.4);

  const random = new Random(seed, "soot-shadows", layer, phase);
  const [uneven, grain, key] = [new Pattern(8, random), new Pattern(0.8, random), hashKey(random)];
  // The stated darkening is that of the thickest soot outside the parts.
  const thickest = cells.values.reduce((most, soot, at) => (coverage[at] ? most : Math.max(most, soot)), 0.1);
  const gain = (darkening * random.between(0.8, 1.2)) / thickest;
  // Fresh soot lies in grains, which the next layer smooths over.
  const graininess = new Random(seed, "soot-grain").between(0.08, 0.45) * (phase === "recoat" ? 0.35 : 1);
  const covered = paintSpans(metal, new Uint8Array(material.length), grid.width, 1);
  const { values } = reflectance;
  for (let row = 0; row < grid.height; row++) {
    const down = Math.max(0, Math.min(cells.rows - 1.001, (row + 0.5) / CELL_PX - 0.5));
    const above = Math.floor(down) * cells.columns;
    const [unevenRow, grainRow] = [uneven.row(row >> 2), grain.row(row)];
    const darkAt = (cell: number): number => {
      const at = above + Math.max(0, Math.min(cells.columns - 1, cell));
      const soot = cells.values[at] + (cells.values[at + cells.columns] - cells.values[at]) * (down % 1);
      return gain * Math.min(soot, 1.15 * thickest) * (1 + 0.25 * texel(unevenRow, cell));
    };
    for (let cell = 0, left = darkAt(0); cell <= cells.columns; cell++) {
      const right = darkAt(cell);
      const origin = (cell - 0.5) * CELL_PX;
      const [start, end] = [Math.max(0, origin), Math.min(grid.width, origin + CELL_PX)];
      if (left + right > 2 * UNSEEN && start < end) {
        reflectance.touch(row, start, end);
        for (let column = start, at = row * grid.width + start; column < end; column++, at++) {
          if (material[at] !== Material.powder) continue;
          const smooth = left + ((right - left) * (column - origin + 0.5)) / CELL_PX;
          const dark = smooth * (covered[at] ? OVER_METAL : 1) * (1 + graininess * texel(grainRow, column));
          // Rounding at random leaves no contour lines.
          values[at] = Math.max(0, values[at] * (1 - dark)) + hash(key, at);
        }
      }
      left = right;
    }
  }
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
