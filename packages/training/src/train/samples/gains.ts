import { clamp, type GreyImage, paintSpans, type Spans } from "@bedtwin/scene";

/** Each pixel's gain, by its column and row. */
export type Gains = (x: number, y: number) => number;

/** Changes the powder's brightness by each of these in turn. Pixels in `taken` are not powder. */
export function applyGains({ width, height, data }: GreyImage, taken: Spans, gains: Gains[]): void {
  const isTaken = paintSpans(taken, new Uint8Array(data.length), width, 1);
  for (const gainAt of gains)
    for (let row = 0, at = 0; row < height; row++)
      for (let column = 0; column < width; column++, at++)
        if (!isTaken[at]) data[at] = clamp(data[at] * gainAt(column, row) + 0.5, 0, 255);
}
