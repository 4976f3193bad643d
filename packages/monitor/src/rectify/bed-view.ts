import {
  type Calibration,
  type GreyImage,
  type Grid,
  InputError,
  MAX_SIDE_PX,
  Rectifier,
  type Size,
  wholeFrame,
} from "@bedtwin/scene";
import type { BedCalibration } from "../sources/calibration-file.ts";

type Corners = Calibration["corners"];

const MIN_SIDE_PX = 16;
/** A larger bed is shrunk by a whole factor to fit this: more pixels cost time and memory, and show only the powder's grain. */
export const MAX_GRID_PX = 1600;
const MAX_STRETCH = 0.02;

/** Reads eight numbers as the corners of a bed, and refuses any that cannot be. */
export function parseCorners(numbers: readonly number[]): Corners {
  const how = "x,y of the top left, top right, bottom right and bottom left corner, in pixels";
  if (numbers.length !== 8) {
    throw new InputError("bad-corners", `The corners are ${numbers.length} numbers. Give 8: ${how}.`);
  }
  const corners = [0, 2, 4, 6].map((at) => [numbers[at], numbers[at + 1]]) as Corners;
  const turnsRight = corners.every(([x0, y0], at) => {
    const [[x1, y1], [x2, y2]] = [corners[(at + 1) % 4], corners[(at + 2) % 4]];
    return (x1 - x0) * (y2 - y1) > (y1 - y0) * (x2 - x1);
  });
  if (!turnsRight)
    throw new InputError("bad-corners", `The corners do not go clockwise round a bed. Give ${how}.`);
  return corners;
}

/** Whether a corner is more than half a frame beyond its edge, as those of a larger frame would be. */
export function lieFarOutside(corners: Corners, { width, height }: Size): boolean {
  return corners.some(([x, y]) => Math.abs(x / width - 0.5) > 1 || Math.abs(y / height - 0.5) > 1);
}

/** How frames of one size show the bed. */
export class BedView {
  readonly frame: Size;
  readonly grid: Grid;
  /** Absent when the frame is the bed, pixel for pixel. */
  readonly #calibration: Calibration | undefined;
  #rectifier: Rectifier | undefined;

  /** Within `corners` the bed is square, unless `depthMm`, the calibration or a reference gives its shape. */
  constructor(
    { width, height }: Size,
    bedMm: number,
    corners?: Corners,
    reference?: Size,
    lens?: Partial<BedCalibration>,
    depthMm?: number,
  ) {
    if (Math.min(width, height) < MIN_SIDE_PX || Math.max(width, height) > MAX_SIDE_PX) {
      const limits = `each side must have ${MIN_SIDE_PX} to ${MAX_SIDE_PX}`;
      throw new InputError("bad-image", `The frame is ${width}×${height} pixels, and ${limits}.`);
    }
    if (!lens && corners && lieFarOutside(corners, { width, height })) {
      const next = "Give them in this frame's own pixels";
      throw new InputError(
        "bad-corners",
        `The corners lie far outside a frame of ${width}×${height}. ${next}.`,
      );
    }
    const depthShare = lens?.bedMm
      ? lens.bedMm[1] / lens.bedMm[0]
      : reference && reference.height / reference.width;
    const full = corners
      ? sizeWithin(corners, depthMm ? depthMm / bedMm : (depthShare ?? 1), reference)
      : { width, height };
    if (reference && !haveSameShape(reference, full)) throw otherShape(reference, full);
    const scale = 1 / Math.ceil(Math.max(full.width, full.height) / MAX_GRID_PX);
    const [columns, rows] = [full.width, full.height].map((side) =>
      Math.max(MIN_SIDE_PX, Math.round(side * scale)),
    );
    this.frame = { width, height };
    this.grid = { width: columns, height: rows, mmPerPx: bedMm / columns };
    if (!corners && scale === 1) return;
    corners ??= wholeFrame({ width, height }).corners;
    this.#calibration = { widthPx: width, heightPx: height, distortion: 0, ...lens, corners };
  }

  bedOf(frame: GreyImage): GreyImage {
    if (!this.#calibration) return frame;
    return (this.#rectifier ??= new Rectifier(this.#calibration, this.grid)).rectify(frame);
  }
}

/** About as fine as the camera sees the bed; exactly the reference's size if that is near, to spare resampling it. */
function sizeWithin(corners: Corners, depthShare: number, reference: Size | undefined): Size {
  const sides = corners.map(([x, y], at) =>
    Math.hypot(x - corners[(at + 1) % 4][0], y - corners[(at + 1) % 4][1]),
  );
  const width = (sides[0] + sides[2]) / 2;
  const size = { width, height: width * depthShare };
  const isNear = reference && width > (2 / 3) * reference.width && width < (3 / 2) * reference.width;
  return isNear && haveSameShape(reference, size) ? reference : size;
}

function haveSameShape(a: Size, b: Size): boolean {
  return Math.abs((a.width / a.height) * (b.height / b.width) - 1) <= MAX_STRETCH;
}

/** Stretched over the frame, such a reference would put every part in the wrong place. */
function otherShape(reference: Size, bed: Size): InputError {
  const [planned, seen] = [reference, bed].map(
    ({ width, height }) => `${Math.round(width)}×${Math.round(height)}`,
  );
  return new InputError(
    "reference-shape",
    `The references (${planned}) and the bed in the frames (${seen}) differ in shape. ` +
      "Give the bed's corners or a calibration, and references that cover that bed.",
  );
}
