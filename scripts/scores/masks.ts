import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, parse } from "node:path";
import { type InspectedFrame, inspectFolder } from "@bedtwin/monitor";
import { type ReferenceImage, readReferenceImage } from "@bedtwin/scene";

/** What `inspect --phase exposure --masks` makes of a folder, with no reference to go by. */
export async function inspectWithMasks(
  folder: string,
  model: string | undefined,
): Promise<(InspectedFrame & { mask: ReferenceImage })[]> {
  const masks = await mkdtemp(join(tmpdir(), "bedtwin-masks-"));
  try {
    const { frames } = await inspectFolder(folder, { phase: "exposure", masks, model });
    const read = (file: string): Promise<ReferenceImage> =>
      readReferenceImage(join(masks, `${parse(file).name}.png`));
    return await Promise.all(frames.map(async (frame) => ({ ...frame, mask: await read(frame.file) })));
  } finally {
    await rm(masks, { recursive: true });
  }
}
