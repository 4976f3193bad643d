import { type GreyImage, loadSharp, median, type Size } from "@bedtwin/scene";

/** The logarithm of each grey, so that a difference is a contrast, whatever the light. */
export interface LogImage extends Size {
  data: Float32Array;
}

/** Keeps the noise of nearly black pixels from passing for contrast. */
const BLACK_LEVEL = 8;

/** With no side longer than `sidePx`. */
export async function downscale(frame: GreyImage, sidePx: number): Promise<GreyImage> {
  const sharp = await loadSharp();
  const { data, info } = await sharp(frame.data, {
    raw: { width: frame.width, height: frame.height, channels: 1 },
  })
    .resize(sidePx, sidePx, { fit: "inside", withoutEnlargement: true, kernel: "linear" })
    .toColourspace("b-w")
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
}

export function logImage({ width, height, data }: GreyImage): LogImage {
  return { width, height, data: Float32Array.from(data, (grey) => Math.log(grey + BLACK_LEVEL)) };
}

/** What stays from frame to frame: the chamber, and not the defects or the sparks. The frames are of one size. */
export function medianImage(frames: LogImage[]): LogImage {
  return { ...frames[0], data: frames[0].data.map((_, at) => median(frames.map(({ data }) => data[at]))) };
}
