import type { StoredPicture } from "@bedtwin/monitor";
import {
  bedToImage,
  binImage,
  type Calibration,
  decodeFrame,
  encodeGrey,
  type Grid,
  InputError,
  rawMmPerPx,
} from "@bedtwin/scene";
import type { PhotoView } from "./api.ts";
import type { BuildIndex } from "./build-index.ts";

/** Between points this close, perspective and lens bend the bed by a small part of a pixel. */
const LATTICE_CELLS = 16;
/** A picture that is seen whole needs no longer a side than this. */
const OVERVIEW_PX = 1500;

export interface PhotoChoice {
  raw: boolean;
  /** With every pixel, for a page that has zoomed in. */
  detailed: boolean;
}

/**
 * A picture for the page: on the job's grid, or with `raw` as the camera saw it, if it was kept so.
 * Null for a frame that came damaged, which is stored all the same.
 */
export async function photoOf(
  index: BuildIndex,
  picture: StoredPicture,
  { raw, detailed }: PhotoChoice,
): Promise<PhotoView | null> {
  const { layer, phase, attempt, rectified, calibration } = picture;
  const { grid } = index.job;
  const shrinkOf = ({ width, height }: Pick<Grid, "width" | "height">): number =>
    detailed ? 1 : Math.ceil(Math.max(width, height) / OVERVIEW_PX);
  if (raw && !rectified) {
    const image = await decodeFrame(picture, picture.bits).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
    });
    if (!image) return null;
    const { width, height } = image;
    const bedMm = [grid.width * grid.mmPerPx, grid.height * grid.mmPerPx];
    const mmPerPx = rawMmPerPx({ camera: calibration, bedMm });
    const jpeg = base64(
      await encodeGrey(shrinkOf(image) > 1 ? binImage(image, shrinkOf(image)) : image, "jpeg"),
    );
    return { layer, phase, attempt, jpeg, width, height, mmPerPx, lattice: latticeOf(calibration) };
  }
  const jpeg = await bedJpeg(index, picture, rectified ? 1 : shrinkOf(grid));
  return jpeg ? { layer, phase, attempt, jpeg: base64(jpeg), ...grid, lattice: null } : null;
}

/** A picture in the form in which a simulated build keeps it. */
export async function bedJpeg(
  { store, job }: BuildIndex,
  picture: StoredPicture,
  shrink = 1,
): Promise<Uint8Array | undefined> {
  if (picture.rectified && picture.format === "jpeg") return picture.data;
  const [width, height] = [job.grid.width, job.grid.height].map((px) => Math.round(px / shrink));
  const bed = await store.pictures.onGrid(picture, { width, height, mmPerPx: job.grid.mmPerPx * shrink });
  return bed && encodeGrey(bed, "jpeg");
}

export function latticeOf(calibration: Calibration): PhotoView["lattice"] {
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
