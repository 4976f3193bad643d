import type { Point } from "@bedtwin/scene";
import type { Random } from "../random.ts";

const TRIES = 40;

/** Centres for circles that lie apart within a rectangle. One that finds no room gets none. */
export function scatter(random: Random, radii: readonly number[], size: Point): (Point | undefined)[] {
  const centres: (Point | undefined)[] = [];
  for (const radius of radii) {
    const isFree = ([x, y]: Point): boolean =>
      centres.every((other, at) => !other || Math.hypot(x - other[0], y - other[1]) > radius + radii[at]);
    let centre: Point | undefined;
    for (let tries = 2 * radius < Math.min(...size) ? TRIES : 0; tries > 0 && !centre; tries--) {
      const place = size.map((length) => random.between(radius, length - radius)) as Point;
      if (isFree(place)) centre = place;
    }
    centres.push(centre);
  }
  return centres;
}
