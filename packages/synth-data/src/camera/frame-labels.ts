import { isDeepStrictEqual } from "node:util";
import {
  bedToImage,
  type Calibration,
  type DefectKind,
  gridOf,
  imageToBed,
  type Machine,
  mapSpans,
  MaskProjector,
  type Moment,
  type Projection,
  type Size,
  type Spans,
  SpanWriter,
  subtractSpans,
  SUPPORT,
  uniteSpans,
} from "@bedtwin/scene";
import type { Mark } from "../bed/surface.ts";
import type { CameraFault } from "../faults/kinds.ts";
import { chamberMask } from "./chamber/chamber.ts";
import { keepLast } from "./memoise-last.ts";

/** `raw` is the camera's own frame. `rectified` is that frame put on the grid by the machine's stated calibration. */
export const VIEWS = ["raw", "rectified"] as const;
export type View = (typeof VIEWS)[number];

/** No lens bends so short a line by a visible amount. */
const STRAIGHT_PX = 32;

export interface DefectLabel extends Mark {
  kind: DefectKind;
  /** Whether it stands out enough to be found, under any lamp. */
  visible: boolean;
}

/** What each pixel of a moment's frames shows, in one view. Every mask leaves out what is `hidden` or `notBed`. */
export interface FrameLabels extends Size {
  /** The moment in the picture, which for a frozen frame is an earlier one. */
  shows: Moment;
  /** Metal melted in this layer, by part id. Empty after a recoat, as are the supports. */
  parts: Spans;
  /** By the id of the part that they hold. */
  supports: Spans;
  defects: DefectLabel[];
  /** The bed is not seen here: the recoater is in the way or, when rectified, the place is outside the frame. */
  hidden: Spans;
  /** The chamber and its hardware, the recoater, and whatever is outside the frame. */
  notBed: Spans;
  cameraFaults: CameraFault[];
  /** Where the camera really looked. */
  calibration: Calibration;
}

/** What a camera had before it, on the bed's grid. */
export interface Subject extends Pick<FrameLabels, "shows" | "defects" | "hidden" | "calibration"> {
  melted: Spans;
}

/** How the bed's grid lies in one view. */
export interface Mapping extends Size {
  projector: Pick<MaskProjector, "project" | "sample">;
  outOfFrame: Spans;
}

/** Carries labels from the bed into a view. */
export function labelsIn(view: View, machine: Machine, subject: Subject): Omit<FrameLabels, "cameraFaults"> {
  const { shows, melted, defects, hidden, calibration } = subject;
  const { projector, width, height, outOfFrame } = mappingOf(machine, calibration, view);
  const unseen = uniteSpans([projector.project(hidden), outOfFrame]);
  const chamber = chamberMask({ ...machine, camera: calibration });
  const notBed = uniteSpans([unseen, view === "raw" ? chamber : rectified(chamber, machine)]);
  const shown = (spans: Spans): Spans => subtractSpans(projector.project(spans), notBed);
  const metal = shown(melted);
  return {
    width,
    height,
    shows,
    calibration,
    parts: mapSpans(metal, (value) => (value < SUPPORT ? value : 0)),
    supports: mapSpans(metal, (value) => (value < SUPPORT ? 0 : value - SUPPORT)),
    defects: defects
      .map((defect) => ({
        ...defect,
        spans: shown(defect.spans),
        walls: defect.walls && shown(defect.walls),
      }))
      .filter(({ spans }) => spans.length > 0),
    hidden: unseen,
    notBed,
  };
}

/** A mask of the raw frame, put on the grid by the machine's stated calibration. */
function rectified(mask: Spans, machine: Machine): Spans {
  return mask.length === 0 ? mask : rectifierOf(gridOf(machine), machine.camera)(mask);
}

const rectifierOf = keepLast((grid: Size, calibration: Calibration): ((mask: Spans) => Spans) => {
  const { toGrid, toFrame } = onGrid(calibration, grid);
  const frame = { width: calibration.widthPx, height: calibration.heightPx };
  const projector = new MaskProjector(frame, grid, { toSource: toFrame, toTarget: toGrid, marginPx: 0 });
  let last: { mask: Spans; onGrid: Spans } | undefined;
  return (mask) => {
    if (last?.mask !== mask) last = { mask, onGrid: projector.sample(mask) };
    return last.onGrid;
  };
});

/** `calibration` is where the machine's camera really looks. */
export function mappingOf(machine: Machine, calibration: Calibration, view: View): Mapping {
  const grid = gridOf(machine);
  // Whatever reaches the bed's edge is drawn on over the apron, so its label is too.
  const marginPx = machine.look.chamber.apronMm / grid.mmPerPx;
  if (view === "raw") return rawMapping(grid, calibration, marginPx);
  return rectifiedMapping(grid, calibration, machine.camera, marginPx);
}

const rawMapping = keepLast((grid: Size, calibration: Calibration, marginPx: number): Mapping => {
  const frame = { width: calibration.widthPx, height: calibration.heightPx };
  const { toGrid, toFrame } = onGrid(calibration, grid);
  const projector = new MaskProjector(grid, frame, { toSource: toGrid, toTarget: toFrame, marginPx });
  return { ...frame, projector, outOfFrame: new Uint16Array() };
});

const rectifiedMapping = keepLast(
  (grid: Size, calibration: Calibration, statedCalibration: Calibration, marginPx: number): Mapping => {
    const [real, stated] = [onGrid(calibration, grid), onGrid(statedCalibration, grid)];
    const projector = isDeepStrictEqual(calibration, statedCalibration)
      ? { project: (spans: Spans) => spans, sample: (spans: Spans) => spans }
      : new MaskProjector(grid, grid, {
          toSource: chain(stated.toFrame, real.toGrid),
          toTarget: chain(real.toFrame, stated.toGrid),
          marginPx,
        });
    const frame = { width: calibration.widthPx, height: calibration.heightPx };
    return {
      width: grid.width,
      height: grid.height,
      projector,
      outOfFrame: outside(frame, grid, stated.toFrame),
    };
  },
);

/** A calibration's two directions, with positions on the bed in the grid's pixels. */
function onGrid(calibration: Calibration, { width, height }: Size): Record<"toFrame" | "toGrid", Projection> {
  const [toImage, toBed] = [bedToImage(calibration), imageToBed(calibration)];
  return {
    toFrame: (column, row, out) => toImage(column / width, row / height, out),
    toGrid(x, y, out) {
      toBed(x, y, out);
      out[0] *= width;
      out[1] *= height;
    },
  };
}

function chain(first: Projection, second: Projection): Projection {
  return (x, y, out) => {
    first(x, y, out);
    second(out[0], out[1], out);
  };
}

/** The pixels of the grid that lie outside the frame. */
function outside(frame: Size, grid: Size, toFrame: Projection): Spans {
  const writer = new SpanWriter();
  const place = new Float64Array(2);
  const isOutside = (column: number, row: number): boolean => {
    toFrame(column + 0.5, row + 0.5, place);
    return Math.max(-place[0], place[0] - frame.width, -place[1], place[1] - frame.height) > 0;
  };
  for (let row = 0; row < grid.height; row++) {
    for (let first = 0; first < grid.width; first += STRAIGHT_PX) {
      const last = Math.min(grid.width, first + STRAIGHT_PX) - 1;
      if (!isOutside(first, row) && !isOutside(last, row)) continue;
      for (let column = first; column <= last; column++) {
        if (isOutside(column, row)) writer.add(row, column, column + 1, 1);
      }
    }
  }
  return writer.finish();
}
