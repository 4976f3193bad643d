import {
  cameraView,
  combineSpans,
  type GreyImage,
  gridOf,
  imageToBed,
  type Machine,
  paintSpans,
  Rectifier,
  type Spans,
  SpanWriter,
  toSpans,
} from "@bedtwin/scene";
import type { RandomMachineOptions } from "@bedtwin/synth-data";

/** Takes a raw frame, and masks on the bed's grid, to the one view that a network is shown. */
export interface Viewpoint {
  image(raw: GreyImage): GreyImage;
  mask(spans: Spans): Spans;
}

export function viewpointOf(machine: Machine, view: RandomMachineOptions["view"]): Viewpoint {
  const grid = gridOf(machine);
  if (view === "overhead") return { image: (raw) => raw, mask: (spans) => spans };
  if (view === "oblique") {
    const rectifier = new Rectifier(machine.camera, grid);
    return { image: (raw) => rectifier.rectify(raw), mask: (spans) => spans };
  }
  // Users often give frames that are only roughly rectified. Here the frame stays askew and the masks follow it.
  const lens = cameraView(machine.camera, grid);
  const powder = powderOf(machine);
  return {
    image: (raw) => raw,
    mask(spans) {
      if (spans.length === 0) return spans;
      const cover = lens.resample(paintSpans(spans, new Uint8Array(grid.width * grid.height), grid.width, 1));
      return combineSpans(toSpans(cover, machine.camera.widthPx), powder, (a, b) => a && b);
    },
  };
}

/** The pixels of the raw frame that show the bed or its apron, over which the bed's outermost pixels run on. */
function powderOf({ camera, bedMm, look }: Machine): Spans {
  const toBed = imageToBed(camera);
  const place = new Float64Array(2);
  const reach = 0.5 + look.chamber.apronMm / bedMm[0];
  const isChamber = (column: number, row: number): boolean => {
    toBed(column + 0.5, row + 0.5, place);
    return Math.abs(place[0] - 0.5) > reach || Math.abs(place[1] - 0.5) > reach;
  };
  const writer = new SpanWriter();
  for (let row = 0; row < camera.heightPx; row++) {
    let [start, end] = [0, camera.widthPx];
    while (start < end && isChamber(start, row)) start++;
    while (start < end && isChamber(end - 1, row)) end--;
    writer.add(row, start, end, 1);
  }
  return writer.finish();
}
