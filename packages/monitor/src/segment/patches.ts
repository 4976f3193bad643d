import {
  type GreyImage,
  PATCH_PX,
  PATCH_SIDES_PX,
  type Point,
  type Size,
  type SurfaceDefect,
} from "@bedtwin/scene";

/** A classifier's input is named for what it shows. These are the sides of the squares in its channels. */
export const PATCH_CHANNELS = { patch: [PATCH_PX, PATCH_PX, PATCH_PX], multiscale: PATCH_SIDES_PX };
export type PatchInput = keyof typeof PATCH_CHANNELS;

/** A square of this side round a patch holds all that a classifier sees. */
export const SURROUNDINGS_PX = Math.max(...PATCH_SIDES_PX);

export type PatchClass = "normal" | SurfaceDefect;

/** The paper's six classes, by the alphabet, which is how loaders number the folders of a `patches` dataset. */
export const PATCH_CLASSES: readonly PatchClass[] = [
  "debris",
  "hopping",
  "normal",
  "short-feed",
  "streak",
  "super-elevation",
];

/** A patch's top left pixel. The last of a row or column overlaps the one before, so that it too lies on the bed. */
export function patchCorner({ width, height }: Size, column: number, row: number): Point {
  const start = (index: number, side: number): number =>
    Math.max(0, Math.min(index * PATCH_PX, side - PATCH_PX));
  return [start(column, width), start(row, height)];
}

/** Writes a classifier's input for one patch: three square channels of greys from 0 to 1, which fill `into`. */
export function writePatch(surroundings: GreyImage, input: PatchInput, into: Float32Array): void {
  const sides = PATCH_CHANNELS[input];
  const plane = into.length / sides.length;
  sides.forEach((sidePx, channel) => {
    if (sidePx === sides[channel - 1])
      into.copyWithin(channel * plane, (channel - 1) * plane, channel * plane);
    else resizeMiddle(surroundings, sidePx, into.subarray(channel * plane, (channel + 1) * plane));
  });
}

/** Bilinear, as torchvision's `Resize` enlarges a picture of that square alone. */
function resizeMiddle({ width, data }: GreyImage, sidePx: number, into: Float32Array): void {
  const side = Math.sqrt(into.length);
  const first = (width - sidePx) / 2;
  const [before, share] = [new Int32Array(side), new Float32Array(side)];
  for (let at = 0; at < side; at++) {
    const place = Math.max(0, Math.min(sidePx - 1, ((at + 0.5) * sidePx) / side - 0.5));
    before[at] = Math.min(sidePx - 2, Math.floor(place));
    share[at] = place - before[at];
  }
  const line = new Float32Array(sidePx);
  for (let row = 0, to = 0; row < side; row++) {
    const [from, down] = [(first + before[row]) * width + first, share[row]];
    for (let column = 0; column < sidePx; column++) {
      const above = data[from + column];
      line[column] = (above + down * (data[from + width + column] - above)) / 255;
    }
    for (let column = 0; column < side; column++) {
      const left = line[before[column]];
      into[to++] = left + share[column] * (line[before[column] + 1] - left);
    }
  }
}
