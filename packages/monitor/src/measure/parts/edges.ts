import {
  countRuns,
  type Grid,
  outline,
  outlinePx,
  paintSpans,
  runAt,
  sliceRuns,
  type Spans,
  splitSpans,
} from "@bedtwin/scene";
import { resolutionOf } from "../resolution.ts";

const PROBES_PER_PART = 100;
/** A part of more runs than these bands hold is probed only within them, since tracing a lattice is slow. */
const BANDS = { count: 5, runs: 400 };

/** How far the metal's edge lies outside one point of a planned outline. All in pixels. */
export interface EdgeProbe {
  column: number;
  row: number;
  /** A unit vector out of the part. */
  outX: number;
  outY: number;
  gap: number;
}

/** Measures edges instead of centroids, because a dark stretch of wall then drops out and moves nothing. */
export class EdgeProber {
  readonly #grid: Grid;
  readonly #reachPx: number;
  /** The metal's values by pixel; all zero between calls. */
  readonly #seen: Uint16Array;

  constructor(grid: Grid) {
    this.#grid = grid;
    this.#reachPx = 2 * resolutionOf(grid).tolerancePx;
    this.#seen = new Uint16Array(grid.width * grid.height);
  }

  /** For each value of `planned`, the probes that found an edge of metal with that value. */
  probe(planned: Spans, seen: Spans): Map<number, EdgeProbe[]> {
    paintSpans(seen, this.#seen, this.#grid.width);
    const probes = new Map([...splitSpans(planned)].map(([id, part]) => [id, this.#probePart(part, id)]));
    paintSpans(seen, this.#seen, this.#grid.width, 0);
    return probes;
  }

  #probePart(part: Spans, id: number): EdgeProbe[] {
    const runs = countRuns(part);
    if (runs <= BANDS.count * BANDS.runs) return this.#around(part, id, PROBES_PER_PART);
    return Array.from({ length: BANDS.count }, (_, at) => {
      const first = Math.round((at * (runs - BANDS.runs)) / (BANDS.count - 1));
      const band = sliceRuns(part, first, first + BANDS.runs);
      // Where the band was cut out is no edge of the part.
      const [top, bottom] = [runAt(band, 0).row + 2, runAt(band, -1).row - 1];
      return this.#around(band, id, PROBES_PER_PART / 2).filter(({ row }) => row > top && row < bottom);
    }).flat();
  }

  #around(part: Spans, id: number, count: number): EdgeProbe[] {
    const spacing = Math.max(1, outlinePx(part) / count);
    const probes: EdgeProbe[] = [];
    let ahead = spacing / 2;
    for (const ring of outline(part).flat()) {
      for (let at = 0; at < ring.length; at += 2) {
        const next = (at + 2) % ring.length;
        const [dx, dy] = [ring[next] - ring[at], ring[next + 1] - ring[at + 1]];
        const length = Math.hypot(dx, dy);
        for (; ahead < length; ahead += spacing) {
          const [column, row] = [ring[at] + (dx * ahead) / length, ring[at + 1] + (dy * ahead) / length];
          const probe = { column, row, outX: -dy / length, outY: dx / length, gap: 0 };
          if (this.#findEdge(probe, id)) probes.push(probe);
        }
        ahead -= length;
      }
    }
    return probes;
  }

  /** Tries the gaps 0, 1, −1, 2 and so on. */
  #findEdge(probe: EdgeProbe, id: number): boolean {
    for (let gap = 0; gap <= this.#reachPx; gap = gap > 0 ? -gap : 1 - gap) {
      if (this.#valueAt(probe, gap - 0.5) !== id || this.#valueAt(probe, gap + 0.5) === id) continue;
      probe.gap = gap;
      return true;
    }
    return false;
  }

  #valueAt({ column, row, outX, outY }: EdgeProbe, distance: number): number {
    const { width, height } = this.#grid;
    const x = Math.floor(column + distance * outX);
    const y = Math.floor(row + distance * outY);
    return x >= 0 && x < width && y >= 0 && y < height ? this.#seen[y * width + x] : 0;
  }
}
