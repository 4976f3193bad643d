import type { Box, Grid } from "@bedtwin/scene";
import type { PhotoView, Polygon, Ring } from "../../server/api.ts";
import { clamp } from "../clamp.ts";

/** A lens bends straight sides, so in the camera's view they are drawn in pieces no longer than this. */
const PIECE_PX = 24;

/** Carries outlines from the job's grid into a picture. */
export class OutlineProjection {
  readonly #grid: Grid;
  readonly #lattice: PhotoView["lattice"];

  constructor(grid: Grid, photo?: PhotoView | null) {
    this.#grid = grid;
    this.#lattice = photo?.lattice ?? null;
  }

  path(polygons: Polygon[] = []): string {
    return pathOf(polygons.map((rings) => rings.map((ring) => this.#ring(ring))));
  }

  boxPath(box: Box): string {
    return this.path([[this.#corners(box)]]);
  }

  /** What a box of the bed covers in the picture. */
  bounds(box: Box): [left: number, top: number, right: number, bottom: number] {
    const ring = this.#ring(this.#corners(box));
    const [xs, ys] = [0, 1].map((axis) => ring.filter((_, at) => at % 2 === axis));
    return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  }

  #corners([[left, front], [right, back]]: Box): Ring {
    const { height, mmPerPx } = this.#grid;
    const [x0, x1] = [left / mmPerPx, right / mmPerPx];
    const [y0, y1] = [height - back / mmPerPx, height - front / mmPerPx];
    return [x0, y0, x1, y0, x1, y1, x0, y1];
  }

  #ring(ring: Ring): Ring {
    const lattice = this.#lattice;
    if (!lattice) return ring;
    const points: Ring = [];
    for (let at = 0; at < ring.length; at += 2) {
      const [x, y, nextX, nextY] = [0, 1, 2, 3].map((step) => ring[(at + step) % ring.length]);
      const pieces = Math.ceil(Math.hypot(nextX - x, nextY - y) / PIECE_PX) || 1;
      for (let piece = 0; piece < pieces; piece++) {
        const share = piece / pieces;
        const [across, down] = [
          mix(x, nextX, share) / this.#grid.width,
          mix(y, nextY, share) / this.#grid.height,
        ];
        points.push(...interpolate(lattice, across, down));
      }
    }
    return points;
  }
}

/** For an SVG path. d3-shape writes the same path, and took ten times as long over the 100,000 points of a lattice. */
export function pathOf(polygons: Polygon[]): string {
  return polygons.flatMap((rings) => rings.map((ring) => `M${ring.join(" ")}Z`)).join("");
}

function interpolate(lattice: number[][][], across: number, down: number): number[] {
  const cells = lattice.length - 1;
  const [column, row] = [across, down].map((share) => clamp(Math.floor(share * cells), 0, cells - 1));
  return [0, 1].map((axis) => {
    const along = (line: number[][]): number =>
      mix(line[column][axis], line[column + 1][axis], across * cells - column);
    return mix(along(lattice[row]), along(lattice[row + 1]), down * cells - row);
  });
}

function mix(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}
