import { polygonSpans } from "@bedtwin/monitor/review";
import { connectedRegions, type Size, type Spans } from "@bedtwin/scene";
import { polygonOf } from "@bedtwin/synth-data";

export function fillPolygons(polygons: readonly (readonly number[])[], { width, height }: Size): Spans {
  return polygonSpans(polygons, { width, height, mmPerPx: 1 });
}

/** A box as left, top, width and height, turned clockwise about its centre. It covers a pixel at least. */
export function fillBox([left, top, width, height]: readonly number[], size: Size, degrees = 0): Spans {
  const [cos, sin] = [Math.cos, Math.sin].map((of) => of((degrees * Math.PI) / 180));
  const [x, y] = [width, height].map((side) => Math.max(1, side) / 2);
  const corners = [
    [-x, -y],
    [x, -y],
    [x, y],
    [-x, y],
  ].flatMap(([across, down]) => [
    left + width / 2 + across * cos - down * sin,
    top + height / 2 + across * sin + down * cos,
  ]);
  return fillPolygons([corners], size);
}

/** One for each connected region, with its holes. */
export function polygonsOf(mask: Spans): number[][] {
  return connectedRegions(mask).map(polygonOf);
}
