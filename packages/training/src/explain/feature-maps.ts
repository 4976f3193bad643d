import { SURROUNDINGS_PX } from "@bedtwin/monitor";
import { type GreyImage, PATCH_PX, type Point, transposeImage } from "@bedtwin/scene";
import { architectureOf, type NetworkWeights } from "../train/weights.ts";
import type { FeatureMap } from "./gradient-probe.ts";
import { isTransposed, type NetworkPass, passesFor, type Question } from "./network-passes.ts";

/** A channel that bears on the score by less than this share of what the weightiest does is `slight`. */
export const SLIGHT_SHARE = 0.05;

export interface Channel {
  /** From nothing to the channel's own strongest value. */
  picture: GreyImage;
  state: "inactive" | "slight" | "active";
}

/** The channels of one feature map, round one patch of the bed. */
export interface FeatureSheet {
  featureMap: string;
  channels: Channel[];
}

/**
 * What a network makes of the surroundings of the patch at `focus`. By default in its first and its middle feature
 * map, which for SqueezeNet are the online-monitoring paper's `conv1` and `fire5`.
 */
export async function featureSheets(
  model: NetworkWeights,
  question: Question,
  focus: Point,
  featureMap?: string,
): Promise<FeatureSheet[]> {
  // Only its last pixel is sure to be a patch's own, as the last patch of a row overlaps the one before.
  const { width, height } = question.bed;
  const [right, bottom] = [width, height].map((side, axis) => Math.min(side, focus[axis] + PATCH_PX));
  const where = architectureOf(model).patches
    ? Uint16Array.of(bottom - 1, right - 1, right, 1)
    : question.where;
  const choose = (names: string[]): string[] =>
    featureMap ? [featureMap] : [names[0], names[names.length >> 1]];
  const turned = isTransposed(question);
  const sheets: FeatureSheet[] = [];
  for await (const look of passesFor(model, { ...question, where }, choose)) {
    for (const map of look.maps) {
      const channels = channelsOf(map, cellsRound(turned ? [focus[1], focus[0]] : focus, look, map));
      if (turned) for (const channel of channels) channel.picture = transposeImage(channel.picture);
      sheets.push({ featureMap: map.name, channels });
    }
  }
  return sheets;
}

export function countChannelStates({
  channels,
}: FeatureSheet): Record<"channels" | "inactive" | "slight", number> {
  const count = (wanted: Channel["state"]): number => channels.filter(({ state }) => state === wanted).length;
  return { channels: channels.length, inactive: count("inactive"), slight: count("slight") };
}

/** A square of a map's cells, row by row: all of a patch's, or those of a bed that lie round the focus. */
function cellsRound(focus: Point, { sidePx }: NetworkPass, { side }: FeatureMap): number[] {
  const cellPx = sidePx / side;
  const count = Math.min(side, Math.round(SURROUNDINGS_PX / cellPx));
  const [left, top] = focus.map((corner) =>
    Math.max(0, Math.min(side - count, Math.round((corner + PATCH_PX / 2) / cellPx - count / 2))),
  );
  return Array.from(
    { length: count ** 2 },
    (_, at) => (top + Math.floor(at / count)) * side + left + (at % count),
  );
}

function channelsOf({ channels, values, gradients }: FeatureMap, cells: number[]): Channel[] {
  const side = Math.sqrt(cells.length);
  const measured = Array.from({ length: channels }, (_, channel) => {
    // Some maps are marked before their ReLU.
    const active = cells.map((cell) => Math.max(0, values[cell * channels + channel]));
    const peak = active.reduce((most, value) => Math.max(most, value));
    const bearing = active.reduce(
      (sum, value, at) => sum + Math.abs(value * gradients[cells[at] * channels + channel]),
      0,
    );
    return { peak, bearing, data: Uint8Array.from(active, (value) => Math.round((255 * value) / peak)) };
  });
  const weightiest = Math.max(...measured.map(({ bearing }) => bearing));
  return measured.map(({ peak, bearing, data }) => ({
    picture: { width: side, height: side, data },
    state: peak === 0 ? "inactive" : bearing < SLIGHT_SHARE * weightiest ? "slight" : "active",
  }));
}
