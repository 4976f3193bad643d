import { type Calibration, imageToBed, type Look, type Point } from "@bedtwin/scene";

/** All that decides where the chamber is in a frame, and how it looks. */
export interface ChamberView {
  camera: Calibration;
  bedMm: readonly number[];
  chamber: Look["chamber"];
}

/** Positions on the bed are worked out this many pixels apart. */
const RUN_PX = 8;

/** How far beyond the powder a place is. Places are in millimetres from the bed's centre, with y down the rows. */
export function distanceBeyondPowder({ bedMm, chamber }: ChamberView): (x: number, y: number) => number {
  const { apronMm, round, outline } = chamber;
  const [halfWidth, halfDepth] = [bedMm[0] / 2, bedMm[1] / 2];
  const radius = Math.hypot(halfWidth, halfDepth);
  const cornerMm = Math.min(chamber.cornerMm, halfWidth, halfDepth);
  const sides = sidesOf(outline?.map(([x, y]) => [x - halfWidth, halfDepth - y]) ?? []);
  return (x, y) => {
    const aside = Math.abs(x) - halfWidth + cornerMm;
    const ahead = Math.abs(y) - halfDepth + cornerMm;
    const fromCore = aside > 0 && ahead > 0 ? Math.sqrt(aside ** 2 + ahead ** 2) : Math.max(aside, ahead);
    let beyond = (round ? Math.sqrt(x * x + y * y) - radius : fromCore - cornerMm) - apronMm;
    for (const side of sides) beyond = Math.max(beyond, side.outX * x + side.outY * y - side.offset);
    return beyond;
  };
}

/** Visits each pixel of the raw frame that lies beyond the powder, row by row, with its place and its distance. */
export function forEachPixelBeyondPowder(
  view: ChamberView,
  visit: (column: number, row: number, x: number, y: number, outMm: number) => void,
): void {
  const { widthPx, heightPx } = view.camera;
  const beyond = distanceBeyondPowder(view);
  const locate = locatorOf(view);
  const [from, to] = [new Float64Array(2), new Float64Array(2)];
  for (let row = 0; row < heightPx; row++) {
    locate(0, row, to);
    for (let first = 0; first < widthPx; first += RUN_PX) {
      from.set(to);
      locate(first + RUN_PX, row, to);
      if (beyond(from[0], from[1]) <= 0 && beyond(to[0], to[1]) <= 0) continue;
      for (let column = first; column < Math.min(widthPx, first + RUN_PX); column++) {
        const x = from[0] + ((to[0] - from[0]) * (column - first)) / RUN_PX;
        const y = from[1] + ((to[1] - from[1]) * (column - first)) / RUN_PX;
        const outMm = beyond(x, y);
        if (outMm > 0) visit(column, row, x, y, outMm);
      }
    }
  }
}

/** From a pixel of the raw frame to its place. */
export function locatorOf({
  camera,
  bedMm,
}: ChamberView): (column: number, row: number, place: Float64Array) => void {
  const toBed = imageToBed(camera);
  return (column, row, place) => {
    toBed(column + 0.5, row + 0.5, place);
    place[0] = (place[0] - 0.5) * bedMm[0];
    place[1] = (place[1] - 0.5) * bedMm[1];
  };
}

/** Each side of a convex polygon, as its outward normal and its distance from the origin along that. */
function sidesOf(polygon: Point[]): { outX: number; outY: number; offset: number }[] {
  const [middleX, middleY] = [0, 1].map(
    (axis) => polygon.reduce((sum, corner) => sum + corner[axis], 0) / polygon.length,
  );
  return polygon.flatMap(([x, y], index) => {
    const [nextX, nextY] = polygon[(index + 1) % polygon.length];
    const length = Math.hypot(nextX - x, nextY - y);
    if (length === 0) return [];
    const turn = (nextY - y) * (x - middleX) + (x - nextX) * (y - middleY) > 0 ? 1 : -1;
    const [outX, outY] = [(turn * (nextY - y)) / length, (turn * (x - nextX)) / length];
    return { outX, outY, offset: outX * x + outY * y };
  });
}
