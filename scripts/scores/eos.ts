import { join } from "node:path";
import {
  type Grid,
  iouOf,
  type Overlap,
  overlapOf,
  poolOverlaps,
  listLayerImages,
  readGreyImage,
  readReferenceImage,
  shiftSpans,
  type Spans,
  toSpans,
} from "@bedtwin/scene";
import sharp from "sharp";
import { EOS_BUILDS } from "./labels.ts";
import type { Score } from "./score.ts";

/** The references lie up to 3 pixels off, differently across the bed. So each tile gets a shift of its own. */
const TILE_PX = 125;
const STEPS = [-3, -2, -1, 0, 1, 2, 3];

const TARGET = 0.88;

/** The part masks of each `eos-m290` build against its references after local alignment, beside a plain threshold. */
export async function scoreEos(
  real: string,
  masksOf: (frames: string) => Promise<Spans[]>,
): Promise<Score[]> {
  const scores: Score[] = [];
  for (const build of EOS_BUILDS) {
    const [frames, references] = ["frames", "references"].map((name) => join(real, "eos-m290", build, name));
    const pairs = await listLayerImages(frames);
    const planned = await Promise.all(pairs.map(({ file }) => readReferenceImage(join(references, file))));
    const [grid, expected] = [{ ...planned[0], mmPerPx: 1 }, planned.map(({ spans }) => spans)];
    const value = alignedIou(await masksOf(frames), expected, grid);
    const plain = alignedIou(await Promise.all(pairs.map(({ path }) => threshold(path))), expected, grid);
    const figure = `${value.toFixed(3)} (a threshold: ${plain.toFixed(3)})`;
    scores.push({
      measure: "Parts, IoU",
      set: `eos-m290 ${build}`,
      value,
      figure,
      target: Math.max(TARGET, plain),
    });
  }
  return scores;
}

/** Pooled over a build, with each tile at the one whole shift that suits all its frames best. */
function alignedIou(seen: readonly Spans[], expected: readonly Spans[], { width, height }: Grid): number {
  const tile = { width: TILE_PX, height: TILE_PX, mmPerPx: 1 };
  const overlaps: Overlap[] = [];
  for (let top = 0; top < height; top += TILE_PX) {
    for (let left = 0; left < width; left += TILE_PX) {
      const masks = seen.map((spans) => shiftSpans(spans, tile, -left, -top));
      const shifted = (right: number, down: number): Overlap =>
        poolOverlaps(
          masks.map((mask, at) => overlapOf(mask, shiftSpans(expected[at], tile, right - left, down - top))),
        );
      const inPlace = shifted(0, 0);
      const tried =
        inPlace.shared > 0 ? STEPS.flatMap((down) => STEPS.map((right) => shifted(right, down))) : [];
      overlaps.push(tried.reduce((best, each) => (iouOf(each) > iouOf(best) ? each : best), inPlace));
    }
  }
  return iouOf(poolOverlaps(overlaps));
}

/** The pixels above 1.2 times the median of the 80 or so pixels each way round them. */
async function threshold(path: string): Promise<Spans> {
  const { width, height, data } = await readGreyImage(path);
  const small = await sharp(path)
    .resize(Math.round(width / 8), null, { kernel: "nearest" })
    .toBuffer();
  const medians = await sharp(small).median(19).toBuffer();
  const local = await sharp(medians)
    .resize(width, height, { fit: "fill" })
    .toColourspace("b-w")
    .raw()
    .toBuffer();
  return toSpans(
    data.map((grey, at) => +(grey > 1.2 * local[at])),
    width,
  );
}
