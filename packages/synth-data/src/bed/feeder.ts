import { alloyOf, type Plan, SpanReader, type Spans } from "@bedtwin/scene";
import { Random } from "../random.ts";
import { PACKING } from "./bed.ts";
import { Lanes } from "./lanes.ts";
import type { Stroke } from "./stroke.ts";

/** The heap before the blade levels itself this far to each side, so a thin wall draws on its neighbours' powder. */
const LEVELLING_MM = 5;

/** From this shortfall on, the heap is too small to level itself at all, and the feeder's unevenness shows in full. */
const UNLEVELLED_SHORTFALL = 0.2;

/** That unevenness, as wavelengths across the blade and shares of the dose. It draws a short feed's fingers. */
const FEED_WAVES: [lengthMm: number, share: number][] = [
  [90, 0.035],
  [23, 0.025],
  [9, 0.015],
  [3.7, 0.008],
];

/** Shares each dose out among the lanes. Amounts are µm of depth on one pixel. */
export class Feeder {
  readonly #lanes: Lanes;
  readonly #layerUm: number;
  readonly #profile: Float64Array;

  constructor(lanes: Lanes, layerUm: number, seed: number) {
    this.#lanes = lanes;
    this.#layerUm = layerUm;
    this.#profile = feedProfile(lanes, new Random(seed, "feed"));
  }

  /** `needs` are each lane's for one layer, without what earlier layers lacked. */
  supply({ dose, sharesOfNeed }: Stroke, needs: Float64Array): Float64Array {
    const profile = this.#profile;
    const even = dose * this.#layerUm * this.#lanes.steps;
    const pooled = levelled(needs, this.#lanes);
    const exposed = pooled.map((need) => even * unevenness(even / need));
    const meanFeed = sum(exposed.map((amount, lane) => amount * profile[lane])) / (sum(exposed) || 1);
    const meanNeed = sum(needs) / needs.length;
    return needs.map((need, lane) => {
      const drawn = (need - pooled[lane]) * Math.min(1, dose);
      const full = even + drawn + exposed[lane] * (profile[lane] - meanFeed);
      const share = sharesOfNeed[lane];
      if (share === Infinity) return full;
      return Math.min(full, share * (need + unevenness(share) * (meanNeed * profile[lane] - need)));
    });
  }
}

/** What each lane needs for the layer after this was melted: its own depth, and as much again as the metal sank. */
export function needsAfter(melted: Spans, { count, steps, alongX }: Lanes, layerUm: number): Float64Array {
  const sinkUm = layerUm * (1 / PACKING - 1);
  const needs = new Float64Array(count + 1);
  for (const run = new SpanReader(melted); run.next();) {
    const [first, end, length] = alongX
      ? [run.row, run.row + 1, run.end - run.start]
      : [run.start, run.end, 1];
    needs[first] += length;
    needs[end] -= length;
  }
  let pixels = 0;
  return needs.subarray(0, count).map((change) => layerUm * steps + sinkUm * (pixels += change));
}

/** The least dose, in hundredths, that covers the whole bed in every layer of a plan. */
export function leastDose(plan: Plan): number {
  const lanes = new Lanes(plan.grid, plan.machine.recoater.direction);
  let most = lanes.steps;
  for (let layer = 1; layer < plan.layerCount; layer++) {
    most = Math.max(most, ...levelled(needsAfter(plan.reference(layer), lanes, 1), lanes));
  }
  return Math.ceil((100 * most) / lanes.steps - 1e-6) / 100;
}

/** The loose powder that the feeder gives for a whole plan, overflow included. */
export function dosedPowderMm3({ machine, layerUm, layerCount }: Plan, dose: number): number {
  return (dose * machine.bedMm[0] * machine.bedMm[1] * layerCount * layerUm) / 1000;
}

/** The mass of so much loose powder of a plan's alloy. */
export function powderKg({ material }: Plan, looseMm3: number): number {
  return looseMm3 * PACKING * alloyOf(material).densityGPerCm3 * 1e-6;
}

/** Each lane's mean with its neighbours. The bed's sides mirror them, so the sum stays the same. */
function levelled(needs: Float64Array, { count, grid }: Lanes): Float64Array {
  const reach = Math.min(count - 1, Math.round(LEVELLING_MM / grid.mmPerPx));
  const at = (lane: number): number =>
    needs[lane < 0 ? -1 - lane : lane < count ? lane : 2 * count - 1 - lane];
  let total = 0;
  for (let lane = -reach; lane < reach; lane++) total += at(lane);
  return needs.map((_, lane) => {
    const mean = (total += at(lane + reach)) / (2 * reach + 1);
    total -= at(lane - reach);
    return mean;
  });
}

/** From 0 where a lane gets all that it needs, to 1 where it gets much less. */
function unevenness(shareOfNeed: number): number {
  return shareOfNeed < 1 ? Math.min(1, (1 - shareOfNeed) / UNLEVELLED_SHORTFALL) : 0;
}

function sum(values: Float64Array): number {
  return values.reduce((total, value) => total + value);
}

/** Each lane's share of an even dose. The shares average exactly 1. */
function feedProfile({ count, grid }: Lanes, random: Random): Float64Array {
  const waves = FEED_WAVES.map(([lengthMm, share]) => ({
    turnPerLane: (2 * Math.PI * grid.mmPerPx) / (lengthMm * random.between(0.7, 1.4)),
    phase: random.between(0, 2 * Math.PI),
    share,
  }));
  const shares = Float64Array.from({ length: count }, (_, lane) =>
    waves.reduce(
      (sum, { turnPerLane, phase, share }) => sum + share * Math.sin(lane * turnPerLane + phase),
      1,
    ),
  );
  const mean = shares.reduce((sum, share) => sum + share) / count;
  return shares.map((share) => share / mean);
}
