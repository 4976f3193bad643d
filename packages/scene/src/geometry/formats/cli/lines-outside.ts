import { uniteSpans } from "../../../masks/combine.ts";
import { isOnMask } from "../../../masks/spans.ts";
import { NumberList } from "../../number-list.ts";
import { rasterise } from "../../section/rasterise.ts";
import { sectionBox, transformSection } from "../../section/transform.ts";
import type { Section } from "../../solid.ts";
import { placementMatrix } from "../../transform.ts";
import { thickenLines } from "../../walls.ts";

/** Lines are held against a picture of the section, which is at most this wide, and no finer than a melt track. */
const MOST_PIXELS = 2048;
const FINEST_MM = 0.1;

/** The lines whose middles lie neither in a section nor on its outline. */
export function linesOutside(lines: Float64Array, section: Section): Float64Array {
  if (lines.length === 0 || section.length === 0) return lines;
  const [[left, front], [right, back]] = sectionBox(section);
  const mmPerPx = Math.max(FINEST_MM, (right - left) / MOST_PIXELS, (back - front) / MOST_PIXELS);
  const [width, height] = [right - left, back - front].map((mm) => Math.ceil(mm / mmPerPx) + 4);
  const [dx, dy] = [2 * mmPerPx - left, 2 * mmPerPx - front];
  const moved = transformSection(section, placementMatrix({ scale: 1, rotateDeg: 0, moveMm: [dx, dy, 0] }));
  const grid = { width, height, mmPerPx };
  const inside = rasterise(moved, grid, 1);
  // A wall that is thinner than a pixel covers none, and few layers have one.
  let withOutline: typeof inside | undefined;

  const outside = new NumberList();
  for (let at = 0; at < lines.length; at += 4) {
    const column = Math.floor(((lines[at] + lines[at + 2]) / 2 + dx) / mmPerPx);
    const row = Math.floor(height - ((lines[at + 1] + lines[at + 3]) / 2 + dy) / mmPerPx);
    if (isOnMask(inside, column, row)) continue;
    withOutline ??= uniteSpans([inside, rasterise(thickenLines(moved, 3 * mmPerPx), grid, 1)]);
    if (!isOnMask(withOutline, column, row)) outside.pushAll(lines.subarray(at, at + 4));
  }
  return outside.view();
}
