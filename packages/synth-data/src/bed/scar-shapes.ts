import { type Grid, type Point, SpanWriter, toPx } from "@bedtwin/scene";
import type { Random } from "../random.ts";
import type { HeightPatch } from "./stroke.ts";
import { SmoothNoise } from "./smooth-noise.ts";

/** Heights from −1 to 1, at a place that is 1 from the centre at the scar's edge. `rough` is smooth Gaussian noise. */
type Profile = (u: number, v: number, rough: number) => number;

interface ScarShape {
  /** Its width, as a share of its length. */
  aspect: [least: number, most: number];
  profile: Profile;
}

const dome = (u: number, v: number): number => 1 - u * u - v * v;

/** Ways in which powder is disturbed that have no name of their own. */
export const SCAR_SHAPES = {
  crater: {
    aspect: [0.6, 1],
    profile: (u, v, rough) => dome(u, v) * (2.5 * Math.hypot(u, v) - 1 + 0.1 * rough),
  },
  gouge: {
    aspect: [0.1, 0.35],
    profile: (u, v, rough) => -dome(u, v) * Math.cos(4 * v) * (1 + 0.25 * rough),
  },
  scrape: {
    aspect: [0.25, 0.8],
    profile: (u, v, rough) => 0.4 * dome(u, v) * Math.sin(11 * v + 0.6 * rough),
  },
  heap: { aspect: [0.4, 1], profile: (u, v, rough) => dome(u, v) * (1 + 0.25 * Math.abs(rough)) },
  cracks: {
    aspect: [0.3, 1],
    profile: (u, v, rough) => Math.min(1, 4 * dome(u, v)) * (Math.min(0.5, Math.abs(rough)) - 0.5),
  },
  collapse: {
    aspect: [0.4, 1],
    profile: (u, v, rough) => Math.min(1, 3 * dome(u, v)) * (0.3 * Math.abs(rough) - 0.8),
  },
} satisfies Record<string, ScarShape>;

export interface Scar {
  shape: keyof typeof SCAR_SHAPES;
  at: Point;
  sizeMm: number;
  heightUm: number;
}

/** A scar at any angle, with an outline of its own. */
export function shapeScar(grid: Grid, { shape, at, sizeMm, heightUm }: Scar, random: Random): HeightPatch {
  const { aspect, profile } = SCAR_SHAPES[shape];
  const [centreX, centreY] = toPx(grid, at);
  const halfLength = Math.max(2, sizeMm / 2 / grid.mmPerPx);
  const halfWidth = Math.max(2, halfLength * random.between(aspect[0], aspect[1]));
  const angle = random.between(0, Math.PI);
  const [cos, sin, bow] = [Math.cos(angle), Math.sin(angle), random.between(-0.3, 0.3) * halfLength];
  const [outline, rough] = [new SmoothNoise(20, random), new SmoothNoise(halfWidth < 12 ? 4 : 8, random)];
  const heights = new Float32Array(grid.width * grid.height);
  const writer = new SpanWriter();
  const within = (centre: number, size: number): number[] => [
    Math.max(0, Math.floor(centre - 1.5 * halfLength)),
    Math.min(size, centre + 1.5 * halfLength),
  ];
  const [[left, right], [top, bottom]] = [within(centreX, grid.width), within(centreY, grid.height)];
  for (let row = top; row < bottom; row++) {
    for (let column = left; column < right; column++) {
      const [x, y] = [column + 0.5 - centreX, row + 0.5 - centreY];
      const stretch = 1 + 0.1 * outline.at(column, row);
      const u = (stretch * (x * cos + y * sin)) / halfLength;
      const v = (stretch * (y * cos - x * sin - bow * u * u)) / halfWidth;
      if (dome(u, v) <= 0) continue;
      heights[row * grid.width + column] = heightUm * profile(u, v, rough.at(column, row));
      writer.add(row, column, column + 1, 1);
    }
  }
  return { spans: writer.finish(), heightUm: heights };
}
