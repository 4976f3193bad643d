import type { Look } from "@bedtwin/scene";
import { GREY } from "./lighting.ts";
import { WHITEST } from "./sensor.ts";

/** The camera's response bends from this multiple of the powder's grey, and by the stated amount in so many greys. */
const KNEE = 1.25;
const SPAN_GREYS = 100;

/**
 * Bends a row of `light` as a camera's response curve does, so that bright metal levels off before white or gets
 * there sooner. The `clean` light field, whose row starts at `first`, is as the camera saw it already.
 */
export function applyShoulder(
  light: Uint16Array,
  clean: Uint16Array,
  first: number,
  { melt, powder }: Look,
): void {
  if (melt.shoulder === 0) return;
  const bend = Math.abs(melt.shoulder) / (SPAN_GREYS * GREY);
  const leastKnee = KNEE * powder.grey * GREY;
  for (let at = 0, lowest = leastKnee | 0; at < light.length; at++) {
    if (light[at] <= lowest) continue;
    const knee = Math.max(leastKnee, clean[first + at]);
    const over = light[at] - knee;
    if (over <= 0) continue;
    const gain = 1 + bend * over;
    light[at] = Math.min(WHITEST, knee + (melt.shoulder > 0 ? over / gain : over * gain));
  }
}
