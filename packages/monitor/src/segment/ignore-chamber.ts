import {
  connectedRegions,
  dilateSpans,
  type GreyImage,
  type Grid,
  intersectSpans,
  paintSpans,
  type ReferenceImage,
  resampleReference,
  rowsOf,
  runAt,
  SpanReader,
  type Spans,
  subtractSpans,
  toSpans,
  uniteSpans,
} from "@bedtwin/scene";
import { CHAMBER_CELL_PX, findChamber } from "../rectify/find-chamber.ts";
import { scoresOf, type Segmenter, thresholdOf } from "./segmenter.ts";

/** Powder heaps and breaks away along its edge. Defects are not sought within this share of the frame from one. */
const MARGIN = 0.022;

/** On steel, neighbouring pixels differ by less than this share; on melted metal, by more. */
const SMOOTH = 0.05;

/**
 * For frames of which nobody has said where the bed is: leaves out whatever a model finds on the chamber. That is what
 * the model scores higher as not bed, and what lies behind a straight wall, which is often wider than the model can see.
 */
export function ignoreChamber(segmenter: Segmenter): Segmenter {
  return {
    name: segmenter.name,
    only: segmenter.only,
    async segment(image, phase, before) {
      const seen = await segmenter.segment(image, phase, before);
      const { metal, cells, defects, notBed } = seen;
      const { columns, rows, cellPx } = cells;
      const [short, sure] = [scoresOf("short-feed", seen), thresholdOf("short-feed", seen)];
      const cellOf = (place: number): number => Math.floor((place * CHAMBER_CELL_PX) / cellPx);
      const chamber = findChamber(
        image,
        (column, row) => short[cellOf(row) * columns + cellOf(column)] >= sure,
      );
      const coarse: Grid = { width: chamber.columns, height: chamber.rows, mmPerPx: 1 };
      const walls = { ...coarse, spans: toSpans(chamber.cells, coarse.width) };

      const margin = Math.round(MARGIN * Math.min(columns, rows));
      const grid = { width: columns, height: rows, mmPerPx: 1 };
      const near = dilateSpans(resampleReference(walls, columns, rows), grid, margin);
      const ignored = paintSpans(near, new Uint8Array(columns * rows), columns, 1);
      for (let cell = 0; cell < ignored.length; cell++) {
        const [column, row] = [cell % columns, Math.floor(cell / columns)];
        const isOutside =
          ignored[cell] || Math.min(column, row, columns - 1 - column, rows - 1 - row) < margin;
        const rival = isOutside ? Infinity : (notBed?.[cell] ?? 0);
        for (let at = cell; at < defects.length; at += ignored.length)
          if (defects[at] < rival) defects[at] = 0;
      }
      return { ...seen, metal: withoutSteel(metal, walls, image) };
    },
  };
}

/** Where the chamber shows, smooth "metal" that runs into its walls or out of the frame is its steel floor. */
function withoutSteel(metal: Spans, walls: ReferenceImage, frame: GreyImage): Spans {
  if (walls.spans.length === 0) return metal;
  const [width, height] = [walls.width, walls.height].map((side) => side * CHAMBER_CELL_PX);
  const steel = resampleReference(walls, width, height);
  const leavesFrame = (region: Spans): boolean =>
    runAt(region, 0).row === 0 ||
    runAt(region, -1).row === frame.height - 1 ||
    region.some((value, at) => (at % 4 === 1 && value === 0) || (at % 4 === 2 && value === frame.width));
  const isFloor = (region: Spans): boolean =>
    (leavesFrame(region) || intersectSpans(rowsOf(steel, region), region).length > 0) &&
    isSmooth(region, frame);
  return subtractSpans(uniteSpans(connectedRegions(metal).filter((region) => !isFloor(region))), steel);
}

/** Saturation hides the sparkle of melted metal, so it counts as rough. */
function isSmooth(region: Spans, { width, data }: GreyImage): boolean {
  let [steps, greys] = [0, 0];
  for (const run = new SpanReader(region); run.next();) {
    const first = run.row * width;
    for (let at = first + run.start + 1; at < first + run.end; at++) {
      steps += data[at] === 255 ? 255 : Math.abs(data[at] - data[at - 1]);
      greys += data[at];
    }
  }
  return steps <= SMOOTH * greys;
}
