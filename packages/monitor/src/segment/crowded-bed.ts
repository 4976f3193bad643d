import type { GreyImage } from "@bedtwin/scene";

/** The bed is sampled in squares of 4 pixels, this many a side, from edge to edge. */
const SAMPLES = 24;

/** Standard deviation over mean: metal has at least this, and powder at most this. */
const ROUGHNESS = { metal: 0.075, powder: 0.032 };

/** A bed is crowded from this share of metal. Less powder than this share is not believed. */
const LEAST = { metal: 0.35, powder: 0.04 };

/** The grey of the powder, if so much of the bed is metal that the usual grey may be the metal's. */
export function powderOnCrowdedBed({ width, height, data }: GreyImage): number | undefined {
  if (Math.min(width, height) < 4 * SAMPLES) return undefined;
  const powder: number[] = [];
  let metal = 0;
  for (let index = 0; index < SAMPLES ** 2; index++) {
    const left = Math.floor(((index % SAMPLES) * (width - 4)) / (SAMPLES - 1));
    const top = Math.floor((Math.floor(index / SAMPLES) * (height - 4)) / (SAMPLES - 1));
    let [sum, squares, brightest] = [0, 0, 0];
    for (let at = 0; at < 16; at++) {
      const grey = data[(top + (at >> 2)) * width + left + (at & 3)];
      sum += grey;
      squares += grey * grey;
      brightest = Math.max(brightest, grey);
    }
    const roughness = Math.sqrt(16 * squares - sum * sum) / sum;
    // Saturation hides the texture of metal.
    if (roughness >= ROUGHNESS.metal || brightest === 255) metal++;
    else if (roughness <= ROUGHNESS.powder) powder.push(sum / 16);
  }
  if (metal < LEAST.metal * SAMPLES ** 2 || powder.length < LEAST.powder * SAMPLES ** 2) return undefined;
  return powder.sort((a, b) => a - b)[powder.length >> 1];
}
