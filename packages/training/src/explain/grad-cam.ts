import { isThreshold, readModelFile } from "@bedtwin/monitor";
import { type GreyImage, InputError, type Point, transposeImage } from "@bedtwin/scene";
import { importModel, type NetworkWeights } from "../train/weights.ts";
import type { FeatureMap } from "./gradient-probe.ts";
import { isTransposed, type NetworkPass, passesFor, type Question } from "./network-passes.ts";

export interface HeatMap {
  /** On the bed's pixels. Its hottest is 255 however low the score, unless no region raises the target's score. */
  heat: GreyImage;
  /** The name of the one that it was made from. */
  featureMap: string;
  /** The target's highest probability among the pixels that were asked about. */
  score: number;
  /** The top left pixel of the patch round that score. */
  focus: Point;
}

/** A built-in network, or a file that `train` made. Of any other model the gradients are not known. */
export async function loadNetwork(nameOrFile: string): Promise<NetworkWeights> {
  if (isThreshold(nameOrFile))
    throw new InputError(
      "not-a-network",
      `${nameOrFile} is a threshold, and has no feature maps. Choose a network.`,
    );
  return importModel(await readModelFile(nameOrFile), nameOrFile);
}

/**
 * Grad-CAM: the regions of the bed that raise a network's score. By default it reads the last feature map before that
 * score.
 */
export async function gradCam(
  model: NetworkWeights,
  question: Question,
  featureMap?: string,
): Promise<HeatMap> {
  const looks: (Omit<NetworkPass, "maps"> & { cells: Float32Array; name: string })[] = [];
  const choose = (names: string[]): string[] => [featureMap ?? names.at(-1)!];
  for await (const { maps, ...look } of passesFor(model, question, choose))
    looks.push({ ...look, cells: classActivation(maps[0]), name: maps[0].name });

  const turned = isTransposed(question);
  const { bed } = question;
  const [width, height] = turned ? [bed.height, bed.width] : [bed.width, bed.height];
  const levels = new Float32Array(width * height);
  for (const look of looks) spread(look, levels, width);
  const hottest = levels.reduce((most, level) => Math.max(most, level), Number.MIN_VALUE);
  const heat = {
    width,
    height,
    data: Uint8Array.from(levels, (level) => Math.round(255 * (level / hottest))),
  };
  const { score, focus, name } = looks.reduce((best, look) => (look.score > best.score ? look : best));
  return {
    heat: turned ? transposeImage(heat) : heat,
    featureMap: name,
    score,
    focus: turned ? [focus[1], focus[0]] : focus,
  };
}

/** The channels, each weighted by its mean gradient, where their sum is positive. */
function classActivation({ side, channels, values, gradients }: FeatureMap): Float32Array {
  const weights = new Float64Array(channels);
  for (let at = 0; at < gradients.length; at++) weights[at % channels] += gradients[at] / side ** 2;
  return new Float32Array(side * side).map((_, cell) =>
    Math.max(
      0,
      weights.reduce((sum, weight, channel) => sum + weight * values[cell * channels + channel], 0),
    ),
  );
}

/** Enlarges the cells bilinearly over their square of the bed. Where two squares overlap, the hotter stands. */
function spread(
  { cells, corner: [left, top], sidePx }: Pick<NetworkPass, "corner" | "sidePx"> & { cells: Float32Array },
  levels: Float32Array,
  width: number,
): void {
  const side = Math.sqrt(cells.length);
  const places = Array.from({ length: sidePx }, (_, pixel) => {
    const place = Math.max(0, Math.min(side - 1, ((pixel + 0.5) * side) / sidePx - 0.5));
    return { before: Math.floor(place), after: Math.ceil(place), share: place % 1 };
  });
  const columns = places.slice(0, width - left);
  places.slice(0, levels.length / width - top).forEach((down, row) => {
    const line = cells
      .subarray(down.before * side, (down.before + 1) * side)
      .map((above, column) => above + down.share * (cells[down.after * side + column] - above));
    columns.forEach(({ before, after, share }, column) => {
      const at = (top + row) * width + left + column;
      levels[at] = Math.max(levels[at], line[before] + share * (line[after] - line[before]));
    });
  });
}
