import { clamp, type GreyImage, paintSpans, SpanReader, type Spans } from "@bedtwin/scene";
import type { Random } from "@bedtwin/synth-data";
import { smoothNoise } from "./smooth-noise.ts";

/** How far towards the lamp a clod is looked for that casts a shadow on a pixel. */
const SHADOW_STEPS_PX = [2, 4, 7, 11, 16];

/**
 * Gives a pit the look of a cohesive powder under a low lamp: clods of clods, down to a pixel or two.
 * They are as rough as melted metal, and the twin's height field is too coarse to draw them.
 */
export function addClods({ width, height, data }: GreyImage, pit: Spans, random: Random): void {
  if (pit.length === 0) return;
  const heights = clodHeights(width, height, random);
  const lamp = random.between(0, 2 * Math.PI);
  const [toLampX, toLampY] = [Math.cos(lamp), Math.sin(lamp)];
  const indexAt = (x: number, y: number): number =>
    clamp(Math.round(y), 0, height - 1) * width + clamp(Math.round(x), 0, width - 1);
  const riseTowardsLamp = (x: number, y: number, px: number): number =>
    (heights[indexAt(x + px * toLampX, y + px * toLampY)] - heights[y * width + x]) / px;
  // The pit's own wall puts whole stretches in the shade, where little of the relief shows.
  const shade = smoothNoise(random, random.between(100, 400));
  const [depth, unevenness] = [random.between(0.3, 1.6), random.between(0.2, 1.4)];
  const [contrast, lampSlope] = [random.logBetween(0.25, 0.9), random.logBetween(0.1, 1)];
  const [raggedPx, rim] = [random.between(0, 10), smoothNoise(random, random.between(4, 14))];
  const crumbs = random.between(0, 0.3);
  const inPit = paintSpans(pit, new Uint8Array(data.length), width, 1);
  const logGains = new Float32Array(data.length);
  const pixels: number[] = [];
  for (const run = new SpanReader(pit); run.next();) {
    for (let x = run.start, y = run.row; x < run.end; x++) {
      // Such a powder breaks away in lumps, so the rim is ragged.
      if (!inPit[indexAt(x + raggedPx * rim(x, y), y + raggedPx * rim(y, x))]) continue;
      const hidden = Math.max(...SHADOW_STEPS_PX.map((px) => riseTowardsLamp(x, y, px))) - lampSlope;
      const lit = 1 / (1 + Math.exp(3 * hidden));
      const around = [-2, 2].map((px) => heights[indexAt(x + px, y)] + heights[indexAt(x, y + px)]);
      const bulge = 4 * heights[y * width + x] - around[0] - around[1];
      const relief = 1.5 * lit - 0.5 + (0.3 + lit) * (crumbs * bulge - 0.4 * riseTowardsLamp(x, y, 1));
      const level = Math.min(0.1, unevenness * shade(x, y) - depth);
      logGains[y * width + x] =
        level + contrast * clamp(relief, -1, 1.5) * clamp(2.2 + 1.2 * level, 0.1, 1.2);
      pixels.push(y * width + x);
    }
  }
  const [blur, grain] = [random.between(0.03, 0.2), random.logBetween(0.005, 0.08)];
  const powder = data.filter((_, at) => at % 101 === 0).sort()[Math.floor((0.6 * data.length) / 101)];
  for (const at of pixels) {
    let logGain = logGains[at] + grain * random.between(-1, 1);
    for (const step of [1, -1, width, -width]) logGain += blur * ((logGains[at + step] ?? 0) - logGains[at]);
    data[at] = Math.min(255, Math.exp(logGain) * (0.85 * powder + 0.15 * data[at]));
  }
}

/** In pixels. The size of smooth noise is a field of rounded lumps with sharp creases between them. */
function clodHeights(width: number, height: number, random: Random): Float32Array {
  const [largestPx, roughness] = [random.logBetween(14, 70), random.between(0.85, 1.3)];
  const finestPx = random.logBetween(1, 3.5);
  const heights = new Float32Array(width * height);
  let slopes = 0;
  for (let sizePx = largestPx, gain = 1; sizePx > finestPx; sizePx /= 2, gain *= roughness) {
    const field = smoothNoise(random, sizePx);
    for (let at = 0; at < heights.length; at++)
      heights[at] += gain * sizePx * Math.abs(field(at % width, Math.floor(at / width)));
    slopes = Math.hypot(slopes, gain);
  }
  const scale = random.between(0.7, 2) / slopes;
  return heights.map((each) => scale * each);
}
