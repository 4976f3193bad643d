import type { Job, Picture } from "@bedtwin/monitor";
import { decodeFrame, encodeGrey, InputError, Rectifier } from "@bedtwin/scene";

// A rectifier's tables are large and slow to make, so only those of the build in view are kept.
let last: { job: Job; rectifier: Rectifier } | undefined;

/**
 * A picture on the job's grid, as a data URL: it then reaches the page together with what is drawn over it.
 * Undefined for a frame that came damaged, which is stored all the same.
 */
export async function pictureUrl(picture: Picture, job: Job): Promise<string | undefined> {
  if (picture.rectified && !picture.format.startsWith("grey")) return dataUrl(picture.format, picture.data);
  try {
    const image = await decodeFrame(picture);
    return dataUrl(
      "jpeg",
      await encodeGrey(picture.rectified ? image : rectifierOf(job).rectify(image), "jpeg"),
    );
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function rectifierOf(job: Job): Rectifier {
  if (last?.job !== job) last = { job, rectifier: new Rectifier(job.calibration, job.grid) };
  return last.rectifier;
}

function dataUrl(format: string, bytes: Uint8Array): string {
  return `data:image/${format};base64,${Buffer.from(bytes).toString("base64")}`;
}
