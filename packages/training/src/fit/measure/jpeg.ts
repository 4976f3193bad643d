import { decodeFrame, encodeFrame, type GreyImage, type Machine } from "@bedtwin/scene";
import { cropImage } from "../crop-image.ts";

const BLOCK_PX = 8;
const PATCH_PX = 128;

/** Below the first, no camera saves its frames, and above the second, the blocks cannot be seen. */
const QUALITIES = [20, 97];

/** Frames were JPEG if saving them again on the same blocks changes them by less than this share of what other blocks do. */
const SAME_BLOCKS = 0.6;

/**
 * The quality at which a frame was once saved as JPEG, whatever its file is now. Saving it again at that quality
 * changes next to nothing. Undefined if it shows no blocks.
 */
export async function findJpegQuality(
  image: GreyImage,
  sensor: Machine["look"]["sensor"],
): Promise<number | undefined> {
  const sidePx = toBlocks(Math.min(PATCH_PX, image.width - BLOCK_PX, image.height - BLOCK_PX));
  const [left, top] = [image.width, image.height].map((size) => toBlocks((size - sidePx - BLOCK_PX) / 2));
  const [onBlocks, offBlocks] = [0, BLOCK_PX / 2].map((shift) =>
    cropImage(image, left + shift, top + shift, sidePx),
  );
  const changeOf = async (patch: GreyImage, jpegQuality: number): Promise<number> => {
    const frame = { layer: 1, phase: "recoat", attempt: 1, lamp: 1, image: patch } as const;
    const { data } = await decodeFrame(await encodeFrame(frame, { ...sensor, jpegQuality }));
    return data.reduce((sum, grey, at) => sum + (grey - patch.data[at]) ** 2, data.length / 50);
  };
  const shares = await Promise.all(
    Array.from({ length: QUALITIES[1] - QUALITIES[0] + 1 }, async (_, at) => {
      const quality = QUALITIES[0] + at;
      return (await changeOf(onBlocks, quality)) / (await changeOf(offBlocks, quality));
    }),
  );
  const least = Math.min(...shares);
  return least < SAME_BLOCKS ? QUALITIES[0] + shares.indexOf(least) : undefined;
}

function toBlocks(px: number): number {
  return Math.floor(px / BLOCK_PX) * BLOCK_PX;
}
