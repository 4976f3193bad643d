import { type Calibration, imageToBed, type Look, type Point, type Spans, SpanWriter } from "@bedtwin/scene";

/** All that decides where the chamber is in a frame, and how it looks. */
export interface ChamberView {
  camera: Calibration;
  bedMm: readonly number[];
  chamber: Look["chamber"];
}

/** Positions on the bed are worked out this many pixels apart. */
const RUN_PX = 8;

/** At most this many runs are skipped at once, over which perspective cannot double the size of a pixel. */
const MOST_SKIPPED_RUNS = 12;

/** Pixels of one row, from `first` up to `end`. The first lies at `x`, `y`, and each next one a step further. */
interface Run {
  row: number;
  first: number;
  end: number;
  x: number;
  y: number;
  stepX: number;
  stepY: number;
  /** Whether all of it is beyond the powder, for certain. */
  isBeyond: boolean;
}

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
    for (let at = 0; at < sides.length; at++) {
      beyond = Math.max(beyond, sides[at].outX * x + sides[at].outY * y - sides[at].offset);
    }
    return beyond;
  };
}

/** The pixels of the raw frame that lie beyond the powder. */
export function beyondPowder(view: ChamberView): Spans {
  const [beyond, writer] = [distanceBeyondPowder(view), new SpanWriter()];
  forEachRunBeyondPowder(view, ({ row, first, end, x, y, stepX, stepY, isBeyond }) => {
    if (isBeyond) return writer.add(row, first, end, 1);
    for (let at = 0; at < end - first; at++) {
      if (beyond(x + at * stepX, y + at * stepY) > 0) writer.add(row, first + at, first + at + 1, 1);
    }
  });
  return writer.finish();
}

/** Visits each run of the raw frame that has an end beyond the powder, row by row. The run's object is reused. */
export function forEachRunBeyondPowder(view: ChamberView, visit: (run: Run) => void): void {
  const { widthPx, heightPx } = view.camera;
  const [beyond, locate, place] = [distanceBeyondPowder(view), locatorOf(view), new Float64Array(2)];
  const run: Run = { row: 0, first: 0, end: 0, x: 0, y: 0, stepX: 0, stepY: 0, isBeyond: false };
  for (let row = 0; row < heightPx; row++) {
    locate(0, row, place);
    for (let first = 0, toMm = beyond(place[0], place[1]); first < widthPx; first += RUN_PX) {
      const fromMm = toMm;
      run.x = place[0];
      run.y = place[1];
      locate(first + RUN_PX, row, place);
      toMm = beyond(place[0], place[1]);
      run.stepX = (place[0] - run.x) / RUN_PX;
      run.stepY = (place[1] - run.y) / RUN_PX;
      // The distance from the powder changes by no more than the distance moved.
      const lengthMm = RUN_PX * Math.sqrt(run.stepX ** 2 + run.stepY ** 2);
      if (fromMm <= 0 && toMm <= 0) {
        const skipped = Math.min(MOST_SKIPPED_RUNS, (-toMm / (2 * lengthMm)) | 0);
        if (skipped === 0) continue;
        first += skipped * RUN_PX;
        locate(first + RUN_PX, row, place);
        toMm = beyond(place[0], place[1]);
      } else {
        run.row = row;
        run.first = first;
        run.end = Math.min(widthPx, first + RUN_PX);
        run.isBeyond = fromMm > lengthMm;
        visit(run);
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
