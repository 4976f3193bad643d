import type { StoredPicture } from "@bedtwin/monitor";
import {
  bedToImage,
  type Calibration,
  decodeFrame,
  encodeGrey,
  InputError,
  rawMmPerPx,
} from "@bedtwin/scene";
import type { Photo } from "./api.ts";
import type { BuildIndex } from "./build-index.ts";

/** Between points this close, perspective and lens bend the bed by a small part of a pixel. */
const LATTICE_CELLS = 16;

/**
 * A picture for the page: on the job's grid, or with `raw` as the camera saw it, if it was kept so.
 * Null for a frame that came damaged, which is stored all the same.
 */
export async function photoOf(
  index: BuildIndex,
  picture: StoredPicture,
  raw: boolean,
): Promise<Photo | null> {
  const { layer, phase, attempt, rectified, calibration } = picture;
  const { grid } = index.job;
  if (raw && !rectified) {
    const image = await decodeFrame(picture).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
    });
    if (!image) return null;
    const { width, height } = image;
    const bedMm = [grid.width * grid.mmPerPx, grid.height * grid.mmPerPx];
    const mmPerPx = rawMmPerPx({ camera: calibration, bedMm });
    const jpeg = base64(await encodeGrey(image, "jpeg"));
    return { layer, phase, attempt, jpeg, width, height, mmPerPx, lattice: latticeOf(calibration) };
  }
  const jpeg = await bedJpeg(index, picture);
  return jpeg ? { layer, phase, attempt, jpeg: base64(jpeg), ...grid, lattice: null } : null;
}

/** A picture in the form in which a simulated build keeps it. */
export async function bedJpeg(
  { store, job }: BuildIndex,
  picture: StoredPicture,
): Promise<Uint8Array | undefined> {
  if (picture.rectified && picture.format === "jpeg") return picture.data;
  const bed = await store.pictures.onGrid(picture, job.grid);
  return bed && encodeGrey(bed, "jpeg");
}

export function latticeOf(calibration: Calibration): Photo["lattice"] {
  const [project, point] = [bedToImage(calibration), new Float64Array(2)];
  const shares = Array.from({ length: LATTICE_CELLS + 1 }, (_, at) => at / LATTICE_CELLS);
  return shares.map((down) =>
    shares.map((across) => {
      project(across, down, point);
      return [point[0], point[1]];
    }),
  );
}

function base64(bytes: Uint8Array): string {
  return Buffer.from(bytes).toString("base64");
}
