import { type GreyImage, type Spans, toSpans } from "@bedtwin/scene";
import { metalAlone, type Segmenter } from "./segmenter.ts";

/** The segmentation paper names no settings. These did best on the twin's `eos-m290`. */
const ADAPTIVE = { blockPx: 301, marginGrey: 20 };

/** The classical methods that the segmentation paper tried, as OpenCV has them. They take metal to be bright. */
export const THRESHOLDS: Record<string, Segmenter> = Object.fromEntries(
  Object.entries({ otsu, adaptive }).map(([name, metalIn]) => [
    name,
    {
      name,
      only: "metal",
      segment: async (image, phase) => metalAlone(image, phase === "exposure" ? metalIn(image) : undefined),
    },
  ]),
);

/** One level for the whole frame: the one that leaves the greatest variance between its two classes. */
function otsu({ width, data }: GreyImage): Spans {
  const counts = new Float64Array(256);
  for (let at = 0; at < data.length; at++) counts[data[at]]++;
  const total = counts.reduce((sum, count, grey) => sum + count * grey, 0);
  let best = { level: 255, variance: 0 };
  for (let level = 0, dark = 0, darkSum = 0; level < 255; level++) {
    dark += counts[level];
    darkSum += level * counts[level];
    const bright = data.length - dark;
    const variance = dark * bright * (darkSum / dark - (total - darkSum) / bright) ** 2;
    if (variance > best.variance) best = { level, variance };
  }
  const mask = new Uint8Array(data.length);
  for (let at = 0; at < data.length; at++) mask[at] = +(data[at] > best.level);
  return toSpans(mask, width);
}

/** The pixels that outshine the mean of the block around them. The frame's edge is repeated outwards. */
function adaptive({ width, height, data }: GreyImage): Spans {
  const { blockPx, marginGrey } = ADAPTIVE;
  const reach = blockPx >> 1;
  const lineAt = (row: number): number => Math.max(0, Math.min(height - 1, row)) * width;
  const columns = new Int32Array(width);
  const columnAt = (column: number): number => columns[Math.max(0, Math.min(width - 1, column))];
  for (let row = -reach - 1; row < reach; row++)
    for (let column = 0; column < width; column++) columns[column] += data[lineAt(row) + column];

  const mask = new Uint8Array(data.length);
  for (let row = 0; row < height; row++) {
    const [entering, leaving] = [lineAt(row + reach), lineAt(row - reach - 1)];
    for (let column = 0; column < width; column++)
      columns[column] += data[entering + column] - data[leaving + column];
    let sum = 0;
    for (let column = -reach - 1; column < reach; column++) sum += columnAt(column);
    for (let column = 0, at = row * width; column < width; column++, at++) {
      sum += columnAt(column + reach) - columnAt(column - reach - 1);
      mask[at] = +(data[at] > Math.round(sum / blockPx ** 2) + marginGrey);
    }
  }
  return toSpans(mask, width);
}
