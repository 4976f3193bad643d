import { medians, type Point, sumBy } from "@bedtwin/scene";
import type { EdgeProbe } from "./edges.ts";

/** One layer alone can be far off, so each measure is a median over this many. Shrinkage is slow, and noisier. */
const LAYERS = { start: 9, shift: 3, shrinkage: 9 };
const LEAST_PROBES = 20;

/** How far a part's edges are from where they began, in pixels. */
export interface EdgeDrift {
  shiftPx: number;
  /** How far its rim has come in. */
  shrinkPx: number;
}

type Pose = [rightPx: number, downPx: number, swellPx: number];

/** Follows how each part creeps. A wall that warps leans long before the blade hits it, and a hot part shrinks. */
export class DriftTracker {
  readonly #parts = new Map<number, { start: Pose[]; recent: Pose[] }>();

  /** Takes one layer's probes, and gives the creep of each part that has been seen for long enough. */
  follow(probes: ReadonlyMap<number, EdgeProbe[]>): Map<number, EdgeDrift> {
    const creeps = new Map<number, EdgeDrift>();
    for (const [id, edges] of probes) {
      if (edges.length < LEAST_PROBES) continue;
      const part = this.#parts.get(id) ?? { start: [], recent: [] };
      this.#parts.set(id, part);
      const { start } = part;
      const recent = (part.recent = [...part.recent.slice(1 - LAYERS.shrinkage), poseOf(edges)]);
      // A layer joins the baseline only after it has left the recent window, so that it is never compared with itself.
      if (recent.length > LAYERS.shift && start.length < LAYERS.start)
        start.push(recent.at(-1 - LAYERS.shift)!);
      if (start.length < LAYERS.shift) continue;
      const [[x0, y0, swell0], [x, y], [, , swell]] = [start, recent.slice(-LAYERS.shift), recent].map(
        medians,
      );
      creeps.set(id, { shiftPx: Math.hypot(x - x0, y - y0), shrinkPx: swell0 - swell });
    }
    return creeps;
  }
}

function poseOf(probes: readonly EdgeProbe[]): Pose {
  const shift = shiftOf(probes);
  return [...shift, swellOf(probes, shift)];
}

/** How far the farthest edge lies outside its place, for the even stretch that best explains what the shift does not. */
function swellOf(probes: readonly EdgeProbe[], [right, down]: Point): number {
  const [x, y] = (["column", "row"] as const).map(
    (axis) => sumBy(probes, (probe) => probe[axis]) / probes.length,
  );
  let [moment, inertia, radius] = [0, 0, 0];
  for (const { column, row, outX, outY, gap } of probes) {
    const arm = (column - x) * outX + (row - y) * outY;
    moment += arm * (gap - right * outX - down * outY);
    inertia += arm * arm;
    radius = Math.max(radius, Math.abs(arm));
  }
  return inertia > 0 ? (radius * moment) / inertia : 0;
}

/** Least squares, damped so that a straight wall does not seem to slide along itself. */
function shiftOf(probes: readonly EdgeProbe[]): Point {
  const damping = 0.02 * probes.length;
  let [xx, xy, yy, x, y] = [damping, 0, damping, 0, 0];
  for (const { outX, outY, gap } of probes) {
    xx += outX * outX;
    xy += outX * outY;
    yy += outY * outY;
    x += outX * gap;
    y += outY * gap;
  }
  const determinant = xx * yy - xy * xy;
  return [(x * yy - y * xy) / determinant, (y * xx - x * xy) / determinant];
}
