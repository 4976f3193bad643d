import type { GreyImage } from "@bedtwin/scene";

const DARK = 20;
const SATURATED = 250;
/** Less than any sensor's noise, and enough for the ripple that JPEG adds to a flat picture. */
const FLAT = 2;
const SAMPLES = 4000;

/** Why nothing can be said about the bed from this frame, or undefined if something can. */
export function whyUnfit({ data }: GreyImage): string | undefined {
  let dark = 0;
  let saturated = 0;
  for (let sample = 0; sample < SAMPLES; sample++) {
    // Steps of the golden ratio spread evenly over any width and height.
    const grey = data[Math.floor(((sample * 0.618_033_988_75) % 1) * data.length)];
    if (grey < DARK) dark++;
    if (grey >= SATURATED) saturated++;
  }
  if (dark > 0.8 * SAMPLES) return "the frame is too dark, so check the lamp and the camera";
  if (saturated > 0.6 * SAMPLES) return "the frame is overexposed, so check the camera's exposure";
  for (let at = 1; at < data.length; at++) if (Math.abs(data[at] - data[0]) > FLAT) return undefined;
  return "the frame is blank, so check the camera";
}
