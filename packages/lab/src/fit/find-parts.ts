import type { BedView, Segmenter } from "@bedtwin/monitor";
import {
  type Calibration,
  combineSpans,
  connectedRegions,
  countPixels,
  dilateSpans,
  type GreyImage,
  mapSpans,
  resampleReference,
  shiftSpans,
  type Spans,
  SUPPORT,
  uniteSpans,
} from "@bedtwin/scene";
import type { Field } from "./measure/cells.ts";
import { type Layout, visitCells } from "./measure/layout.ts";
import { median, thinOut } from "./measure/statistics.ts";
import type { SampledFrame } from "./sample.ts";

/** References are moved by up to this much to lie on the frames. */
const MOST_SHIFT_MM = 1;
const MOST_SHIFT_PX = 6;

/** A model's metal is used when it covers this share of the bed in most frames. Less may be glints and debris. */
const LEAST_METAL = 0.004;

/** A region is believed when these shares of it lie within the powder's outline, and look unlike powder. */
const LEAST_ON_POWDER = 0.8;
const LEAST_ODD = 0.25;

/** For each frame, what the laser melted on the bed's grid: parts have the value 1, and supports `SUPPORT`. */
export function partsOfReferences(frames: readonly SampledFrame[], view: BedView): Spans[] {
  const { grid } = view;
  const masks = frames.map(({ reference }) =>
    mapSpans(resampleReference(reference!, grid.width, grid.height), (value) =>
      value < SUPPORT ? 1 : SUPPORT,
    ),
  );
  const reach = Math.max(1, Math.min(MOST_SHIFT_PX, Math.round(MOST_SHIFT_MM / grid.mmPerPx)));
  const samples = thinOut([...frames.keys()], 4).map((index) => {
    const bed = view.bedOf(frames[index].image);
    const mask = metalOf(masks[index]);
    const around = combineSpans(dilateSpans(mask, grid, 2 * reach), mask, (near, part) => +(near && !part));
    return { mask, powderSums: rowSumsFrom(bed, around) };
  });
  const steps = Array.from({ length: 2 * reach + 1 }, (_, at) => at - reach);
  const [{ columns, rows }] = steps
    .flatMap((down) => steps.map((across) => ({ columns: across, rows: down })))
    .map((shift) => {
      const scores = samples.map(({ mask, powderSums }) =>
        Math.abs(sumUnder(shiftSpans(mask, grid, shift.columns, shift.rows), powderSums, grid.width)),
      );
      return { ...shift, score: scores.reduce((a, b) => a + b) };
    })
    .sort((a, b) => b.score - a.score || Math.hypot(a.columns, a.rows) - Math.hypot(b.columns, b.rows));
  return masks.map((mask) => shiftSpans(mask, grid, columns, rows));
}

/** The same by a model, without what the frames themselves speak against. Undefined if it finds too little. */
export async function partsOfModel(
  frames: readonly SampledFrame[],
  view: BedView,
  camera: Calibration,
  layout: Layout,
  things: readonly Field[],
  segmenter: Segmenter,
): Promise<Spans[] | undefined> {
  const { grid } = view;
  const believed = (region: Spans, frame: SampledFrame): boolean => {
    const unlikePowder = things[frames.indexOf(frame)];
    let [onPowder, odd] = [0, 0];
    visitCells(layout.cells, camera, grid, region, (cell) => {
      onPowder += layout.spread[cell];
      odd += unlikePowder[cell];
    });
    return Math.min(onPowder / LEAST_ON_POWDER, odd / LEAST_ODD) >= countPixels(region);
  };
  const masks = new Map<SampledFrame, Spans>();
  // A few frames are tried first, since after a recoat there is nothing to find.
  for (const some of [thinOut(frames, 3), frames]) {
    for (const frame of some.filter((each) => !masks.has(each))) {
      const { metal } = await segmenter.segment(view.bedOf(frame.image), "exposure");
      masks.set(
        frame,
        metalOf(uniteSpans(connectedRegions(metal).filter((region) => believed(region, frame)))),
      );
    }
    if (median([...masks.values()].map(countPixels)) < LEAST_METAL * grid.width * grid.height)
      return undefined;
  }
  return frames.map((frame) => masks.get(frame)!);
}

export function metalOf(melted: Spans): Spans {
  return mapSpans(melted, (value) => +(value < SUPPORT));
}

/** Running sums of each pixel's difference from the mean grey under a mask, so that any run sums at once. */
function rowSumsFrom({ width, data }: GreyImage, mask: Spans): Float64Array {
  const sums = new Float64Array(data.length + 1);
  for (let at = 0; at < data.length; at++) sums[at + 1] = sums[at] + data[at];
  const mean = sumUnder(mask, sums, width) / countPixels(mask) || 0;
  return sums.map((sum, at) => sum - at * mean);
}

function sumUnder(mask: Spans, sums: Float64Array, width: number): number {
  let sum = 0;
  for (let at = 0; at < mask.length; at += 4) {
    sum += sums[mask[at] * width + mask[at + 2]] - sums[mask[at] * width + mask[at + 1]];
  }
  return sum;
}
