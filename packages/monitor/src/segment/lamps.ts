import type { GreyImage, Phase } from "@bedtwin/scene";
import type { Segmentation, Segmenter } from "./segmenter.ts";

/**
 * Segments one bed from its frames under several lamps.
 * Metal that mirrors one lamp away shines under another, so after exposure the frames are averaged. Ridges in
 * powder show by their shadows, which opposite lamps would cancel, so after a recoat each frame is scored alone.
 * `before` has the frames of the phase before, under the same lamps.
 */
export async function segmentTogether(
  segmenter: Segmenter,
  beds: readonly GreyImage[],
  phase: Phase,
  before: readonly GreyImage[] = [],
): Promise<Segmentation> {
  const [[picture, ...others], earlier] = [beds, before].map((frames) =>
    phase === "exposure" && frames.length > 1 ? [meanOf(frames)] : frames,
  );
  const first = await segmenter.segment(picture, phase, earlier[0]);
  const defects = others.length > 0 ? first.defects.slice() : first.defects;
  for (const [at, other] of others.entries()) {
    const { defects: scores } = await segmenter.segment(other, phase, earlier[at + 1]);
    for (let cell = 0; cell < scores.length; cell++)
      if (scores[cell] > defects[cell]) defects[cell] = scores[cell];
  }
  return { ...first, defects };
}

function meanOf(beds: readonly GreyImage[]): GreyImage {
  const [{ width, height }] = beds;
  const sums = new Uint16Array(beds[0].data);
  for (const { data } of beds.slice(1)) for (let at = 0; at < sums.length; at++) sums[at] += data[at];
  const means = Uint8Array.from({ length: 255 * beds.length + 1 }, (_, sum) => Math.round(sum / beds.length));
  const data = new Uint8Array(sums.length);
  for (let at = 0; at < data.length; at++) data[at] = means[sums[at]];
  return { width, height, data };
}
