import type { Job, Picture } from "@bedtwin/monitor";
import { encodeGrey, readGreyImage, Rectifier } from "@bedtwin/scene";

// A rectifier's tables are large and slow to make, so only those of the build in view are kept.
let last: { job: Job; rectifier: Rectifier } | undefined;

/** A picture on the job's grid, as a data URL: it then reaches the page together with what is drawn over it. */
export async function pictureUrl(picture: Picture, job: Job): Promise<string> {
  if (picture.rectified && picture.format !== "grey") return dataUrl(picture.format, picture.data);
  const image = picture.format === "grey" ? picture : await readGreyImage(picture.data);
  return dataUrl(
    "jpeg",
    await encodeGrey(picture.rectified ? image : rectifierOf(job).rectify(image), "jpeg"),
  );
}

function rectifierOf(job: Job): Rectifier {
  if (last?.job !== job) last = { job, rectifier: new Rectifier(job.calibration, job.grid) };
  return last.rectifier;
}

function dataUrl(format: string, bytes: Uint8Array): string {
  return `data:image/${format};base64,${Buffer.from(bytes).toString("base64")}`;
}
