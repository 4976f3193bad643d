import type { BedView, Segmenter } from "@bedtwin/monitor";
import {
  type Calibration,
  combineSpans,
  connectedRegions,
  countPixels,
  mapSpans,
  median,
  resampleReference,
  type Spans,
  SUPPORT,
  uniteSpans,
} from "@bedtwin/scene";
import { measureMisalignment } from "../align.ts";
import type { CellField } from "./measure/cells.ts";
import { type BedLayout, visitCells } from "./measure/layout.ts";
import { thinOut } from "./measure/statistics.ts";
import type { SampledFrame } from "./sample.ts";

/** A model's metal is used when it covers this share of the bed in most frames. Less may be glints and debris. */
const LEAST_METAL = 0.004;

/** A region is believed when these shares of it lie within the powder's outline, and look unlike powder. */
const LEAST_ON_POWDER = 0.8;
const LEAST_ODD = 0.25;

/** For each frame, what the laser melted on the bed's grid: parts have the value 1, and supports `SUPPORT`. */
export function partsOfReferences(frames: readonly SampledFrame[], view: BedView): Spans[] {
  const { grid } = view;
  const masks = frames.map(({ reference }) => resampleReference(reference!, grid.width, grid.height));
  const samples = thinOut([...frames.keys()], 8).map((index) => ({
    bed: view.bedOf(frames[index].image),
    metal: metalOf(masks[index]),
  }));
  const alignment = measureMisalignment(samples, grid);
  return masks.map((mask) => {
    const supports = mapSpans(mask, (value) => value & SUPPORT);
    return combineSpans(
      alignment.apply(metalOf(mask)),
      alignment.apply(supports),
      (part, support) => part || (support && SUPPORT),
    );
  });
}

/** The same by a model, without the regions that the frames contradict. Undefined if it finds too little. */
export async function partsOfModel(
  frames: readonly SampledFrame[],
  view: BedView,
  camera: Calibration,
  layout: BedLayout,
  things: readonly CellField[],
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
