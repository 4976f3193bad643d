import { clamp, type GreyImage, SpanReader, type Spans } from "@bedtwin/scene";
import type { Random } from "@bedtwin/synth-data";
import { smoothNoise } from "./smooth-noise.ts";

/**
 * Gives a pit the look of a cohesive powder under a low lamp: clods of clods, down to the size of a pixel.
 * They are as rough as melted metal, and the twin's height field is too coarse to draw them.
 */
export function addClods({ width, data }: GreyImage, pit: Spans, random: Random): void {
  if (pit.length === 0) return;
  const [largestPx, roughness] = [random.logBetween(14, 50), random.between(0.85, 1.3)];
  const octaves: { field: ReturnType<typeof smoothNoise>; gain: number }[] = [];
  for (let sizePx = largestPx, gain = 1; sizePx > 1; sizePx /= 2, gain *= roughness)
    octaves.push({ field: smoothNoise(random, sizePx), gain: gain * sizePx });
  const scale = random.between(0.7, 2) / Math.hypot(...octaves.map((_, at) => roughness ** at));
  const heightAt = (x: number, y: number): number => {
    let sum = 0;
    for (const { field, gain } of octaves) sum += gain * Math.abs(field(x, y));
    return sum;
  };
  const lamp = random.between(0, 2 * Math.PI);
  const [toLampX, toLampY] = [Math.cos(lamp), Math.sin(lamp)];
  const shade = smoothNoise(random, random.between(120, 400));
  const [level, shadow] = [random.between(0.5, 1.2), random.between(0.15, 0.45)];
  const grain = random.between(0, 0.2);
  const powder = data.filter((_, at) => at % 101 === 0).sort()[Math.floor((0.6 * data.length) / 101)];
  for (const run = new SpanReader(pit); run.next();) {
    for (let x = run.start, y = run.row; x < run.end; x++) {
      const slope = scale * (heightAt(x, y) - heightAt(x + toLampX, y + toLampY));
      const lit = clamp(level * (1 + 0.8 * shade(x, y)) * (1 + 0.5 * slope), shadow, 2.2);
      const at = y * width + x;
      data[at] = Math.min(255, lit * (0.7 * powder + 0.3 * data[at]) * (1 + grain * random.between(-1, 1)));
    }
  }
}
