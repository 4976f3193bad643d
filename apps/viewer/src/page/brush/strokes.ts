import { contours } from "d3-contour";
import simplify from "simplify-js";

/** Strokes are turned into polygons on a canvas whose longer side has this many pixels. */
const CANVAS_PX = 640;
/** In those pixels: how far a polygon may lie from what was painted. */
const TOLERANCE_PX = 0.7;

/** One drag of a brush, in a picture's pixels. */
export interface Stroke {
  /** x, y, x, y, … */
  points: number[];
  /** With 0, the points are a polygon, which is filled. */
  radius: number;
  isErasing?: boolean;
}

/** What the strokes leave painted, as polygons of x, y, x, y, … in whole pixels. Fill each by the even-odd rule. */
export function paintedPolygons(strokes: readonly Stroke[], width: number, height: number): number[][] {
  if (strokes.length === 0) return [];
  const scale = CANVAS_PX / Math.max(width, height);
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  const context = canvas.getContext("2d", { willReadFrequently: true })!;
  context.scale(scale, scale);
  Object.assign(context, { lineCap: "round", lineJoin: "round" });
  for (const { points, radius, isErasing } of strokes) {
    context.globalCompositeOperation = isErasing ? "destination-out" : "source-over";
    const path = new Path2D(strokePath(points));
    if (radius === 0) context.fill(path, "evenodd");
    else Object.assign(context, { lineWidth: 2 * radius }).stroke(path);
  }
  const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
  const alphas = Array.from({ length: data.length / 4 }, (_, at) => data[4 * at + 3]);
  const { coordinates } = contours().size([canvas.width, canvas.height]).contour(alphas, 127.5);
  const thinned = (ring: number[][]): number[] =>
    simplify(
      ring.map(([x, y]) => ({ x, y })),
      TOLERANCE_PX,
      true,
    ).flatMap(({ x, y }) => [Math.round(x / scale), Math.round(y / scale)]);
  // A hole is joined to its outline by a line that is walked there and back, so one list of points holds both.
  return coordinates
    .map((rings) => rings.map(thinned))
    .filter(([outer]) => outer.length >= 8)
    .map(([outer, ...holes]) => [...outer, ...holes.flatMap((hole) => [...hole, outer[0], outer[1]])]);
}

/** For an SVG path or a canvas. The first point comes twice, so that a tap leaves a dot. */
export function strokePath(points: readonly number[]): string {
  return `M${points[0]} ${points[1]}L${points.join(" ")}`;
}
