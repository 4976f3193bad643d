// Magics writes contours as hatches that join end to end, in any order and often in several files.
import type { Box } from "../../../grid.ts";
import { NumberList } from "../../number-list.ts";
import { sectionBox } from "../../section/transform.ts";
import { type Contour, HOLE, OUTLINE, windingOf } from "./contours.ts";

/** Ends that round to one point of a grid this fine are joined. */
const POINTS_PER_MM = 1e4;
/** A loop that follows the one round it this closely, the same way round, is a second pass along one outline. */
const SECOND_PASS_MM = 0.3;

interface Loop {
  points: Float64Array;
  box: Box;
  turn: number;
  isHole: boolean;
  isSecondPass?: boolean;
}

/** The loops that some lines form, with outlines anticlockwise and holes clockwise, and the lines that are left. */
export function joinLines(lines: Float64Array): { contours: Contour[]; loose: Float64Array } {
  // An end is the offset of its x, so `end ^ 2` is the other end of its line.
  const keyAt = (end: number): number =>
    Math.round(lines[end] * POINTS_PER_MM) * 2 ** 26 + Math.round(lines[end + 1] * POINTS_PER_MM);
  const endsAt = new Map<number, number[]>();
  // Ends are taken from the back of each list: starts before finishes, so that lines keep their direction.
  for (const first of [2, 0]) {
    for (let end = lines.length - 4 + first; end >= 0; end -= 4) {
      const ends = endsAt.get(keyAt(end));
      if (ends) ends.push(end);
      else endsAt.set(keyAt(end), [end]);
    }
  }
  const used = new Uint8Array(lines.length / 4);
  const leave = (key: number): number | undefined => {
    const ends = endsAt.get(key)!;
    while (ends.length > 0 && used[ends.at(-1)! >> 2]) ends.pop();
    return ends.pop();
  };

  const loops: Loop[] = [];
  const loose = new NumberList();
  const giveUp = (end: number): void => loose.pushAll(lines.subarray(end & ~2, (end & ~2) + 4));
  // The walk cuts out a loop whenever it meets itself, and backs out of a dead end.
  const path: number[] = [];
  const placeOnPath = new Map<number, number>();
  for (let line = 0; line < lines.length; line += 4) {
    for (let key = keyAt(line); ;) {
      const place = placeOnPath.get(key);
      if (place !== undefined) {
        const ends = path.splice(place);
        for (const end of ends) placeOnPath.delete(keyAt(end));
        const points = Float64Array.from(ends.flatMap((end) => [lines[end], lines[end + 1]]));
        const turn = windingOf(points);
        if (turn === 0) ends.forEach(giveUp);
        else loops.push({ points, turn, box: sectionBox(points), isHole: false });
      }
      const next = leave(key);
      if (next !== undefined) {
        used[next >> 2] = 1;
        placeOnPath.set(key, path.push(next) - 1);
        key = keyAt(next ^ 2);
      } else if (path.length > 0) {
        const last = path.pop()!;
        giveUp(last);
        placeOnPath.delete((key = keyAt(last)));
      } else break;
    }
  }
  markHoles(loops);
  return { contours: loops.filter((loop) => !loop.isSecondPass).map(toContour), loose: loose.view() };
}

/** Hatches carry no mark for holes, and may run either way, so a loop is what the one round it is not. */
function markHoles(loops: Loop[]): void {
  loops.sort((a, b) => a.box[0][0] - b.box[0][0]);
  let open: Loop[] = [];
  for (const loop of loops) {
    const [[left, front], [right, back]] = loop.box;
    open = open.filter(({ box }) => box[1][0] > left);
    const outer = open.findLast(
      ({ box: [min, max], points }) =>
        min[1] <= front && max[1] >= back && max[0] >= right && encloses(points, loop.points),
    );
    open.push(loop);
    if (!outer) continue;
    const gaps = loop.box.flat().map((mm, at) => Math.abs(mm - outer.box.flat()[at]));
    loop.isSecondPass = loop.turn === outer.turn && Math.max(...gaps) < SECOND_PASS_MM;
    loop.isHole = loop.isSecondPass ? outer.isHole : !outer.isHole;
  }
}

/** Whether a polygon encloses the first point of another. */
function encloses(polygon: Float64Array, [x, y]: Float64Array): boolean {
  let isInside = false;
  for (let at = 0, last = polygon.length - 2; at < polygon.length; last = at, at += 2) {
    if (polygon[at + 1] > y === polygon[last + 1] > y) continue;
    const share = (y - polygon[at + 1]) / (polygon[last + 1] - polygon[at + 1]);
    if (x < polygon[at] + share * (polygon[last] - polygon[at])) isInside = !isInside;
  }
  return isInside;
}

function toContour({ points, turn, isHole }: Loop): Contour {
  const direction = isHole ? HOLE : OUTLINE;
  if (turn < 0 === isHole) return { direction, points };
  return { direction, points: points.map((_, at) => points[points.length - 2 - (at & ~1) + (at & 1)]) };
}
