import {
  gridOf,
  type GreyImage,
  cameraView,
  type Machine,
  paintSpans,
  Rectifier,
  type Spans,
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
  return {
    image: (raw) => raw,
    mask(spans) {
      if (spans.length === 0) return spans;
      const cover = lens.resample(paintSpans(spans, new Uint8Array(grid.width * grid.height), grid.width, 1));
      return toSpans(cover, machine.camera.widthPx);
    },
  };
}
