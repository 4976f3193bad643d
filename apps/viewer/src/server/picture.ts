import type { Store, StoredPicture } from "@bedtwin/monitor";
import { encodeGrey } from "@bedtwin/scene";

/**
 * A picture on the job's grid, as a data URL: it then reaches the page together with what is drawn over it.
 * Undefined for a frame that came damaged, which is stored all the same.
 */
export async function pictureUrl(
  store: Store,
  id: number,
  picture: StoredPicture,
): Promise<string | undefined> {
  if (picture.rectified && picture.format === "jpeg") return jpegUrl(picture.data);
  const bed = await store.onGrid(id, picture);
  return bed && jpegUrl(await encodeGrey(bed, "jpeg"));
}

function jpegUrl(bytes: Uint8Array): string {
  return `data:image/jpeg;base64,${Buffer.from(bytes).toString("base64")}`;
}
