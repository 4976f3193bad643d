import { type Calibration, checkDocumentOutput } from "@bedtwin/scene";
import { parseCorners } from "../bed-view.ts";
import { calibrate, type CalibrateOptions } from "./calibrate.ts";
import { calibrationFileText } from "../../sources/calibration-file.ts";
import { drawCheckPicture } from "./check-picture.ts";
import type { ImagePoint } from "./geometry.ts";
import { listPhotos, type Skipped } from "./photos.ts";

export interface CalibrateFolderOptions extends Omit<CalibrateOptions, "corners"> {
  /** The calibration to write: JSON if it ends in `.json`, else YAML. */
  out: string;
  /** Replace the calibration and its picture if they exist. */
  force?: boolean;
  /** x and y of the bed's corners in pixels, clockwise from the back left. */
  corners?: number[];
  /** The recoater's travel. No photo shows it, so it is only written down. */
  recoatAxis?: "x" | "y";
}

interface Residual {
  residualPx: number;
  residualMm: number;
}

export interface CalibrationReport {
  file: string;
  picture: string;
  calibration: Calibration;
  mmPerPx: number;
  /** Null if the lens was taken to be perfect. */
  lens:
    | (Residual & { uncertaintyMm: number; boards: { file: string; dots: number; residualPx: number }[] })
    | null;
  /** Null if the corners were given. */
  plate: (Residual & { files: string[]; holesPx: ImagePoint[]; holeDiameterMm: number }) | null;
  skipped: Skipped[];
  notes: string[];
}

/** Calibrates a camera from a folder of photos, and writes the result with a picture to check it by. */
export async function calibrateFolder(
  folder: string,
  options: CalibrateFolderOptions,
): Promise<CalibrationReport> {
  const { out: file, force = false } = options;
  const { format, picture, write } = checkDocumentOutput(file, force, {
    what: "a calibration",
    example: "camera.yaml",
    pictureSuffix: "check",
  });
  const corners = options.corners && parseCorners(options.corners);
  const fit = await calibrate(await listPhotos(folder), { ...options, corners });

  const { calibration, mmPerPx, lens, plate, skipped, notes } = fit;
  const remarks = [
    "A camera's view of a bed, found by `bedtwin calibrate`.",
    "The corners are in pixels: back left, back right, front right, front left.",
    ...(lens
      ? [`The dots of ${lens.boards.length} boards miss the lens by ${lens.residualPx.toFixed(3)} px.`]
      : []),
    ...notes,
  ];
  await write(
    calibrationFileText(
      { bedMm: [...options.bedMm], recoatDirection: options.recoatAxis, ...calibration },
      format,
      remarks,
    ),
    await drawCheckPicture(fit, options),
  );
  return {
    file,
    picture,
    calibration,
    mmPerPx,
    lens: lens && {
      residualPx: lens.residualPx,
      residualMm: lens.residualPx * mmPerPx,
      uncertaintyMm: lens.uncertaintyMm,
      boards: lens.boards.map((board) => ({
        file: board.file,
        dots: board.dots.length,
        residualPx: board.residualPx,
      })),
    },
    plate: plate && {
      residualPx: plate.residualMm / mmPerPx,
      residualMm: plate.residualMm,
      files: plate.files,
      holesPx: plate.centres,
      holeDiameterMm: 2 * plate.radiusMm,
    },
    skipped,
    notes,
  };
}
