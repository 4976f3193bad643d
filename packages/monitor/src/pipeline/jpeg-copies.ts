import { encodeGrey } from "@bedtwin/scene";
import type { FramePicture } from "../store/records.ts";
import type { JudgedCapture } from "./recorder.ts";

/** Small pictures of the bed for the viewer, for builds whose frames can be had again from elsewhere. */
export function jpegCopies({ beds }: Pick<JudgedCapture, "beds">): Promise<FramePicture[]> {
  // sharp encodes on its own threads.
  return Promise.all(
    beds.map(async (bed, at): Promise<FramePicture> => {
      const data = await encodeGrey(bed, "jpeg");
      return { lamp: at + 1, format: "jpeg", rectified: true, width: bed.width, height: bed.height, data };
    }),
  );
}
