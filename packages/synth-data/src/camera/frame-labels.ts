import {
  bedToImage,
  type Calibration,
  type CameraFault,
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

/** `raw` is the camera's own frame. `rectified` is that frame put on the grid by the machine's stated calibration. */
export const VIEWS = ["raw", "rectified"] as const;
export type View = (typeof VIEWS)[number];

export interface DefectLabel extends Mark {
  kind: DefectKind;
  /** Whether it stands out enough to be found, under any lamp. */
  visible: boolean;
}

/** What each pixel of a moment's frames shows, in one view. Every mask leaves out what is `hidden`. */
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
  cameraFaults: CameraFault[];
}

/** What a camera had before it, on the bed's grid. */
export interface Subject extends Pick<FrameLabels, "shows" | "defects" | "hidden"> {
  melted: Spans;
  /** Where the camera really looked. */
  calibration: Calibration;
}

interface Mapping {
  calibration: Calibration;
  projector: MaskProjector;
  size: Size;
  outOfFrame: Spans;
}

/** Carries labels from the bed into the views of one machine's camera. */
export class Labeller {
  readonly #machine: Machine;
  readonly #mappings = new Map<View, Mapping>();

  constructor(machine: Machine) {
    this.#machine = machine;
  }

  label(subject: Subject, view: View): Omit<FrameLabels, "cameraFaults"> {
    const { shows, melted, defects, hidden, calibration } = subject;
    if (this.#mappings.get(view)?.calibration.corners.join() !== calibration.corners.join()) {
      this.#mappings.set(view, mappingOf(this.#machine, calibration, view));
    }
    const { projector, size, outOfFrame } = this.#mappings.get(view)!;
    const unseen = uniteSpans([projector.project(hidden), outOfFrame]);
    const shown = (spans: Spans): Spans => subtractSpans(projector.project(spans), unseen);
    const metal = shown(melted);
    return {
      ...size,
      shows,
      parts: mapSpans(metal, (value) => (value < SUPPORT ? value : 0)),
      supports: mapSpans(metal, (value) => (value < SUPPORT ? 0 : value - SUPPORT)),
      defects: defects
        .map((defect) => ({ ...defect, spans: shown(defect.spans) }))
        .filter(({ spans }) => spans.length > 0),
      hidden: unseen,
    };
  }
}

function mappingOf(machine: Machine, calibration: Calibration, view: View): Mapping {
  const grid = gridOf(machine);
  const { width, height } = grid;
  const frame = { width: calibration.widthPx, height: calibration.heightPx };
  const real = onGrid(calibration, grid);
  // Whatever reaches the bed's edge is drawn on over the apron, so its label is too.
  const marginPx = machine.look.chamber.apronMm / grid.mmPerPx;
  if (view === "raw") {
    const projector = new MaskProjector(grid, frame, {
      toSource: real.toGrid,
      toTarget: real.toFrame,
      marginPx,
    });
    return { calibration, projector, size: frame, outOfFrame: new Uint16Array() };
  }

  const stated = onGrid(machine.camera, grid);
  const projector = new MaskProjector(grid, grid, {
    toSource: chain(stated.toFrame, real.toGrid),
    toTarget: chain(real.toFrame, stated.toGrid),
    marginPx,
  });
  return {
    calibration,
    projector,
    size: { width, height },
    outOfFrame: outside(frame, grid, stated.toFrame),
  };
}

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
  for (let row = 0; row < grid.height; row++) {
    for (let column = 0; column < grid.width; column++) {
      toFrame(column + 0.5, row + 0.5, place);
      const beyond = Math.max(-place[0], place[0] - frame.width, -place[1], place[1] - frame.height);
      if (beyond > 0) writer.add(row, column, column + 1, 1);
    }
  }
  return writer.finish();
}
