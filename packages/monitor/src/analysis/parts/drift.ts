import type { Point } from "@bedtwin/scene";
import { medians } from "../median.ts";
import type { Probe } from "./edges.ts";

/** Where a part began, and where it is, are medians over up to this many layers. One layer alone can be far off. */
const LAYERS = { start: 9, now: 3 };
const LEAST_PROBES = 20;

/** Follows how far each part has crept from where it began. A wall that warps leans long before the blade hits it. */
export class Drift {
  readonly #parts = new Map<number, { start: Point[]; recent: Point[] }>();

  /** Takes one layer's probes, and gives in pixels the drift of each part that has been seen for long enough. */
  follow(probes: ReadonlyMap<number, Probe[]>): Map<number, number> {
    const drifts = new Map<number, number>();
    for (const [id, edges] of probes) {
      if (edges.length < LEAST_PROBES) continue;
      const part = this.#parts.get(id) ?? { start: [], recent: [] };
      this.#parts.set(id, part);
      const { start, recent } = part;
      recent.push(shiftOf(edges));
      if (recent.length <= LAYERS.now) continue;
      const oldest = recent.shift()!;
      if (start.length < LAYERS.start) start.push(oldest);
      if (start.length < LAYERS.now) continue;
      const [[x, y], [x0, y0]] = [recent, start].map(medians);
      drifts.set(id, Math.hypot(x - x0, y - y0));
    }
    return drifts;
  }
}

/** Least squares, damped so that a straight wall does not seem to slide along itself. */
function shiftOf(probes: readonly Probe[]): Point {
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
