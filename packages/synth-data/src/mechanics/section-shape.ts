import { countPixels, type Grid, measureSpans, SpanReader, type Spans, toPx } from "@bedtwin/scene";

/** A section reduced to the rectangle with the same second moments. Positions are in pixels. */
export interface SectionShape {
  pixels: number;
  centreX: number;
  centreY: number;
  /** The direction of its length, in columns and rows. */
  axisX: number;
  axisY: number;
  lengthMm: number;
  thicknessMm: number;
}

export function sectionShape(section: Spans, grid: Grid): SectionShape {
  const pixels = countPixels(section);
  const [centreX, centreY] = toPx(grid, measureSpans(section, grid).centroid);
  let [xx, yy, xy] = [0, 0, 0];
  for (const run = new SpanReader(section); run.next();) {
    const length = run.end - run.start;
    const x = (run.start + run.end) / 2 - centreX;
    const y = run.row + 0.5 - centreY;
    xx += length * (x * x + length ** 2 / 12);
    yy += length * (y * y + 1 / 12);
    xy += length * x * y;
  }
  const mean = (xx + yy) / 2;
  const spread = Math.hypot((xx - yy) / 2, xy);
  const angle = Math.atan2(2 * xy, xx - yy) / 2;
  const sideMm = (moment: number): number => Math.sqrt((12 * moment) / pixels) * grid.mmPerPx;
  return {
    pixels,
    centreX,
    centreY,
    axisX: Math.cos(angle),
    axisY: Math.sin(angle),
    lengthMm: sideMm(mean + spread),
    thicknessMm: sideMm(mean - spread),
  };
}
