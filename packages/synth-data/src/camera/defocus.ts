import type { Size } from "@bedtwin/scene";

/** Three moving means, each way, are close to a Gaussian. */
const PASSES = 3;

/** Blurs an image in place, in a time that does not depend on how far. Edges repeat. */
export function defocus(pixels: Uint8Array | Uint16Array, { width, height }: Size, sigmaPx: number): void {
  if (sigmaPx === 0) return;
  // A mean of 2 × radius + 1 pixels, and of a share of the next on each side, has just the variance asked for.
  const variance = sigmaPx ** 2 / PASSES;
  const radius = Math.floor((Math.sqrt(12 * variance + 1) - 1) / 2);
  const share =
    ((2 * radius + 1) * (radius * (radius + 1) - 3 * variance)) / (6 * (variance - (radius + 1) ** 2));
  const blurLines = (count: number, lineStep: number, length: number, step: number): void => {
    let [line, next] = [new Float32Array(length), new Float32Array(length)];
    for (let index = 0; index < count; index++) {
      for (let at = 0; at < length; at++) line[at] = pixels[index * lineStep + at * step];
      for (let pass = 0; pass < PASSES; pass++) {
        movingMean(line, next, radius, share);
        [line, next] = [next, line];
      }
      for (let at = 0; at < length; at++) pixels[index * lineStep + at * step] = line[at] + 0.5;
    }
  };
  blurLines(height, width, width, 1);
  blurLines(width, 1, height, width);
}

function movingMean(from: Float32Array, to: Float32Array, radius: number, share: number): void {
  const last = from.length - 1;
  const scale = 1 / (2 * (radius + share) + 1);
  let sum = 0;
  for (let at = -radius; at <= radius; at++) sum += from[Math.max(0, Math.min(last, at))];
  for (let at = 0; at <= last; at++) {
    const ahead = from[Math.min(last, at + radius + 1)];
    to[at] = (sum + share * (from[Math.max(0, at - radius - 1)] + ahead)) * scale;
    sum += ahead - from[Math.max(0, at - radius)];
  }
}
