import { imageToBed, type Machine, type Point } from "@bedtwin/scene";
import type { BedLayout } from "./layout.ts";
import { RunningStats } from "./statistics.ts";

/** With at least this share of a frame under powder, the rest is a dim corner or a part, and no hardware. */
const ALL_POWDER = 0.975;

/** As many as a look's outline may have. */
const MOST_CORNERS = 64;

/** The polygon on the bed, in millimetres, outside which the frames show hardware. Undefined if they show none. */
export function outlineOfPowder(
  { cells, reach }: BedLayout,
  { camera, bedMm }: Machine,
): Point[] | undefined {
  if (!reach.includes(1) || RunningStats.of(reach).mean >= ALL_POWDER) return undefined;
  const [toBed, place] = [imageToBed(camera), new Float64Array(2)];
  // Powder that reaches the frame's edge goes on beyond it.
  const middleOf = (index: number, count: number): number =>
    index === 0 ? -1 : index === count - 1 ? count + 1 : index + 0.5;
  const places = [...reach.keys()]
    .filter((cell) => reach[cell])
    .map((cell): Point => {
      const x = middleOf(cell % cells.columns, cells.columns) * cells.widthPx;
      toBed(x, middleOf(Math.floor(cell / cells.columns), cells.rows) * cells.heightPx, place);
      return [place[0] * bedMm[0], (1 - place[1]) * bedMm[1]].map((mm) => Number(mm.toFixed(1))) as Point;
    });
  // The places that lie furthest in each direction are the corners of a convex polygon, in order.
  const corners = new Set(
    Array.from({ length: MOST_CORNERS }, (_, turn) => {
      const angle = (2 * Math.PI * (turn + 0.1)) / MOST_CORNERS;
      const along = ([x, y]: Point): number => x * Math.cos(angle) + y * Math.sin(angle);
      return places.reduce((furthest, each) => (along(each) > along(furthest) ? each : furthest));
    }),
  );
  return corners.size >= 3 ? [...corners] : undefined;
}
