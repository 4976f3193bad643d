import {
  bedToImage,
  type Calibration,
  calibrationSchema,
  few,
  imageToBed,
  InputError,
  type LensSpec,
  rawMmPerPx,
  type Size,
} from "@bedtwin/scene";
import { lieFarOutside } from "../bed-view.ts";
import { type FittedBoard, fitLens, type LensFit } from "./fit-lens.ts";
import { middleOf, type ImagePoint, project } from "./geometry.ts";
import { type CalibrationPhoto, type Skipped, type SortedPhotos, sortPhotos } from "./photos.ts";
import { bedAround, type Holes, type MeasuredHoles, measureHoles, type PlateSpec, shiftMm } from "./plate.ts";
import { pyramidOf } from "./pyramid.ts";

const LEAST_BOARDS = 3;

/** A fit is refused if its dots miss by more than this, or if it could be off by more than both of these on the bed. */
const MOST_RESIDUAL_PX = 1;
const MOST_UNCERTAINTY = { mm: 0.25, px: 0.5 };

/** Photos of the plate that disagree by more than this show different mountings. */
const MOST_SHIFT_MM = 0.5;

export interface CalibrateOptions extends PlateSpec {
  /** The bed's corners in pixels, in place of the plate's holes. */
  corners?: Calibration["corners"];
  /** False takes the lens to be perfect, and needs no dot board. */
  lens?: boolean;
  onPhoto?(file: string): void;
}

export interface CalibrationFit {
  calibration: Calibration;
  /** The mean size of a pixel on the bed. */
  mmPerPx: number;
  lens: {
    residualPx: number;
    /** Two standard deviations of the lens's error, at the worst place on the bed. */
    uncertaintyMm: number;
    boards: (FittedBoard & { file: string })[];
  } | null;
  plate: (MeasuredHoles & { files: string[] }) | null;
  /** The photo that shows the bed best. */
  example: CalibrationPhoto;
  skipped: Skipped[];
  notes: string[];
}

/** Finds a camera's lens and its view of the bed, or refuses if the photos cannot support them. */
export async function calibrate(
  photos: readonly CalibrationPhoto[],
  options: CalibrateOptions,
): Promise<CalibrationFit> {
  const { bedMm, holeInsetMm, corners } = options;
  if (!corners && holeInsetMm.some((insetMm, axis) => 3 * insetMm > bedMm[axis])) {
    const how = "Give --hole-inset-mm as the distance from the bed's edge to a hole's centre";
    throw new InputError(
      "bad-holes",
      `Holes ${holeInsetMm} mm in leave too little of a bed of ${bedMm} mm. ${how}.`,
    );
  }
  const sorted = await sortPhotos(photos, options, options.onPhoto);
  const { size, boards, plates, others, skipped } = sorted;
  const refuse = (message: string): never => {
    const named = skipped.map(({ file, reason }) => `${file} (${reason})`);
    throw new InputError(
      "cannot-calibrate",
      `${message}${named.length > 0 ? ` Skipped ${few(named, 3)}.` : ""}`,
    );
  };
  if (!size) return refuse("No photo can be read.");
  if (corners && lieFarOutside(corners, size)) {
    throw new InputError(
      "bad-corners",
      `The corners lie far outside photos of ${size.width}×${size.height}. Give them in the photos' own pixels.`,
    );
  }

  const fit = options.lens === false ? undefined : lensFrom(size, sorted, refuse);
  const lens = fit?.lens ?? { widthPx: size.width, heightPx: size.height, distortion: 0 };
  const plate = corners ? null : await plateFrom(sorted, lens, options, refuse);
  const through = (spec: LensSpec): Calibration =>
    corners ? { ...spec, corners } : bedAround(plate!.centres, spec, options);
  const { data: calibration } = calibrationSchema.safeParse(tidy(through(lens)));
  if (!calibration) return refuse("The lens bends more than a calibration can describe. Use a longer lens.");

  const mmPerPx = rawMmPerPx({ camera: calibration, bedMm });
  const uncertaintyMm = fit ? uncertaintyOf(fit, through, bedMm) : 0;
  if (!(uncertaintyMm <= Math.max(MOST_UNCERTAINTY.mm, MOST_UNCERTAINTY.px * mmPerPx))) {
    refuse(
      `The boards leave the lens uncertain by ${uncertaintyMm.toFixed(2)} mm on the bed. Add photos with the board over the bed's corners and edges.`,
    );
  }
  const isOutside = ([x, y]: ImagePoint): boolean => x < 0 || y < 0 || x > size.width || y > size.height;
  const notes = [
    ...(fit ? [] : ["The lens is taken to be perfect. A real one can put the bed's edges a millimetre out."]),
    ...(plate?.seen.some((seen) => seen < 0.6)
      ? ["Part of a hole's rim is hidden. Brush the plate clean round the holes for a better fit."]
      : []),
    ...(calibration.corners.some(isOutside) ? ["A corner of the bed lies outside the photos."] : []),
  ];
  const used = fit?.boards
    .map((board, at) => ({ ...board, file: boards[at].file }))
    .filter(({ isStray }) => !isStray);
  return {
    calibration,
    mmPerPx,
    lens: fit ? { residualPx: fit.residualPx, uncertaintyMm, boards: used! } : null,
    plate,
    example: plates.find(({ file }) => file === plate?.files[0]) ?? [...plates, ...others, ...boards][0],
    skipped,
    notes,
  };
}

type Refuse = (message: string) => never;

function lensFrom(size: Size, { boards, skipped }: SortedPhotos, refuse: Refuse): LensFit {
  const demand = (count: number): void => {
    if (count >= LEAST_BOARDS) return;
    refuse(
      `The lens needs at least ${LEAST_BOARDS} good photos of a 7×7 dot board, and there ${count === 1 ? "is" : "are"} ${count}. Add some, or take the lens to be perfect with --no-lens.`,
    );
  };
  demand(boards.length);
  const fit = fitLens(
    size,
    boards.map(({ dots }) => dots),
  );
  for (const [at, { isStray, residualPx }] of fit.boards.entries()) {
    const reason = `its dots miss a flat grid by ${residualPx.toFixed(2)} px, so the board bent or moved`;
    if (isStray) skipped.push({ file: boards[at].file, reason });
  }
  demand(fit.boards.filter(({ isStray }) => !isStray).length);
  if (!(fit.residualPx <= MOST_RESIDUAL_PX)) {
    refuse(
      `No lens fits: the dots miss by ${fit.residualPx.toFixed(2)} px. Use a flat, stiff board, and do not touch the focus between photos.`,
    );
  }
  return fit;
}

/** The mean of the photos that agree with the clearest. */
async function plateFrom(
  { plates, skipped }: SortedPhotos,
  lens: LensSpec,
  spec: PlateSpec,
  refuse: Refuse,
): Promise<NonNullable<CalibrationFit["plate"]>> {
  const found: (MeasuredHoles & { file: string })[] = [];
  for (const { file, read, holes } of plates) {
    const measured = measureHoles(pyramidOf(await read()), holes, lens, spec);
    if (measured && Math.min(...measured.seen) >= 0.3) found.push({ ...measured, file });
    else skipped.push({ file, reason: "the rims of the plate's holes are not clear circles" });
  }
  const [clearest] = found.sort((a, b) => Math.min(...b.seen) - Math.min(...a.seen));
  if (!clearest)
    refuse(
      "No photo shows the plate's four holes. Add one of the bare plate, check --bed-mm, or give --corners.",
    );
  const agreeing = found.filter((holes) => {
    const apartMm = shiftMm(clearest, holes, spec);
    const reason = `its holes lie ${apartMm.toFixed(1)} mm from those in ${clearest.file}, which is clearer`;
    if (apartMm > MOST_SHIFT_MM) skipped.push({ file: holes.file, reason });
    return apartMm <= MOST_SHIFT_MM;
  });
  const centres = clearest.centres.map((_, at) => middleOf(agreeing.map((holes) => holes.centres[at])));
  return { ...clearest, centres: centres as Holes["centres"], files: agreeing.map(({ file }) => file) };
}

function uncertaintyOf(fit: LensFit, through: (lens: LensSpec) => Calibration, bedMm: ImagePoint): number {
  const toImage = bedToImage(through(fit.lens));
  const shares = [0, 0.25, 0.5, 0.75, 1];
  const pixels = shares.flatMap((u) => shares.map((v) => project(toImage, [u, v])));
  const spreads = fit.spreadOf((lens) => {
    const toBed = imageToBed(through(lens));
    return pixels.flatMap((pixel) => project(toBed, pixel).map((share, axis) => share * bedMm[axis]));
  });
  return 2 * Math.max(...pixels.map((_, at) => Math.hypot(spreads[2 * at], spreads[2 * at + 1])));
}

/** Drops the digits that mean nothing. */
function tidy({ corners, distortion, higherDistortion, axisOffsetPx, ...size }: Calibration): Calibration {
  const round = (value: number, digits: number): number => Number(value.toFixed(digits));
  const pair = ([x, y]: ImagePoint, digits: number): ImagePoint => [round(x, digits), round(y, digits)];
  return {
    ...size,
    corners: corners.map((corner) => pair(corner, 3)) as Calibration["corners"],
    distortion: round(distortion, 6),
    ...(higherDistortion && { higherDistortion: pair(higherDistortion, 6) }),
    ...(axisOffsetPx && { axisOffsetPx: pair(axisOffsetPx, 2) }),
  };
}
