import { clamp, type GreyImage, median, quantile } from "@bedtwin/scene";
import type { OccupiedCells } from "./occupied-cells.ts";
import { type BedLayout, TOO_ROUGH } from "./layout.ts";
import { TexturePatch } from "./patch.ts";
import { middleHalf, thinOut, RunningStats } from "./statistics.ts";

const SMALLEST_TILE_PX = 24;

/** The tiles that are read hold about this many pixels, over all frames. */
const BUDGET_PX = 1_500_000;

/** Grain at the bed's edge counts this much beside that in the middle, where parts stand and no wall does. */
const EDGE_WEIGHT = 0.2;

/** Spatter and glints make a tile spikier than this, and streaks and ripples more one-sided. */
const MOST_KURTOSIS = 6;
const MOST_ONE_SIDED = 0.35;

export interface Grain {
  /** The standard deviation of clean powder over its local mean. */
  strength: number;
  /** The distance at which its autocorrelation falls to 1/e, in pixels of the raw frame. */
  sizePx: number;
  /** The strength, as a smooth part with this Gaussian radius and a part that no two pixels share. */
  smooth: number;
  radiusPx: number;
  white: number;
  /** How many times stronger it is in the roughest tenth of the bed than in the smoothest. */
  unevenness: number;
}

interface Tile {
  left: number;
  top: number;
  weight: number;
}

/** Measures the powder's texture, in tiles that show nothing else. Undefined if there are none. */
export function measureGrain(
  shots: readonly { image: GreyImage; cover: OccupiedCells }[],
  layout: BedLayout,
): Grain | undefined {
  const sidePx = Math.max(SMALLEST_TILE_PX, Math.floor(layout.cells.widthPx));
  const count = Math.max(150, Math.round(BUDGET_PX / shots.length / sidePx ** 2));
  const frames = shots.flatMap(
    ({ image, cover }) => readTiles(image, thinOut(tilesOf(layout, cover, sidePx), count), sidePx) ?? [],
  );
  if (frames.length === 0) return undefined;

  // A blurred frame, or one of a bare plate, falls at one of the ends.
  const usual = middleHalf(frames, (frame) => frame.covariances[0]);
  const covariances = usual[0].covariances.map(
    (_, lag) => RunningStats.of(usual.map((frame) => frame.covariances[lag])).mean,
  );
  const strength = Math.sqrt(covariances[0]);
  const correlations = covariances.map((covariance) => covariance / covariances[0] || 0);
  const { share, radiusPx } = separate(correlations);
  return {
    strength,
    sizePx: widthOf(correlations),
    smooth: strength * Math.sqrt(share),
    radiusPx,
    white: strength * Math.sqrt(1 - share),
    unevenness: median(usual.map((frame) => frame.unevenness)),
  };
}

function tilesOf({ cells, offCentre }: BedLayout, { powder }: OccupiedCells, sidePx: number): Tile[] {
  // A tile is at most four cells wide, so five points each way meet them all.
  const steps = [0, 0.25, 0.5, 0.75, 1].map((share) => share * (sidePx - 1));
  const tiles: Tile[] = [];
  for (let top = 0; top + sidePx <= cells.frame.height; top += sidePx) {
    for (let left = 0; left + sidePx <= cells.frame.width; left += sidePx) {
      if (!steps.every((y) => steps.every((x) => powder[cells.at(left + x, top + y)]))) continue;
      const edgeward = 2 * offCentre[cells.at(left + sidePx / 2, top + sidePx / 2)];
      tiles.push({ left, top, weight: 1 - (1 - EDGE_WEIGHT) * edgeward });
    }
  }
  return tiles;
}

/** The covariance at each distance along rows and columns, over the square of the grey. */
function readTiles(
  image: GreyImage,
  tiles: readonly Tile[],
  sidePx: number,
): { covariances: number[]; unevenness: number } | undefined {
  const patch = new TexturePatch(sidePx, sidePx);
  const lags = Math.min(12, Math.floor(sidePx / 4));
  const plain = tiles.flatMap(({ left, top, weight }) => {
    const { level, roughness } = patch.read(image, left, top);
    const oneSided = Math.abs(patch.covariance(lags, 0) - patch.covariance(0, lags)) / roughness ** 2;
    if (level < 1 || patch.kurtosis() > MOST_KURTOSIS || oneSided > MOST_ONE_SIDED) return [];
    const at = (lag: number): number => (patch.covariance(lag, 0) + patch.covariance(0, lag)) / 2;
    return { weight, covariances: Array.from({ length: lags + 1 }, (_, lag) => at(lag) / level ** 2) };
  });
  if (plain.length === 0) return undefined;
  const most = TOO_ROUGH ** 2 * median(plain.map(({ covariances }) => covariances[0]));
  const clean = plain.filter(({ covariances }) => covariances[0] <= most);
  const variances = clean.map(({ covariances }) => covariances[0]);
  const weights = RunningStats.of(clean.map(({ weight }) => weight)).mean;
  return {
    covariances: clean[0].covariances.map(
      (_, lag) =>
        RunningStats.of(clean.map(({ weight, covariances }) => weight * covariances[lag])).mean / weights,
    ),
    unevenness: Math.sqrt(quantile(variances, 0.9) / quantile(variances, 0.1)) || 1,
  };
}

function widthOf(correlations: readonly number[]): number {
  const lag = correlations.findIndex((correlation) => correlation < 1 / Math.E);
  if (lag <= 0) return lag === 0 ? 0 : correlations.length - 1;
  return lag - (1 / Math.E - correlations[lag]) / (correlations[lag - 1] - correlations[lag]);
}

/**
 * Finds the mix of smooth grain and white noise whose autocorrelation is nearest. Noise adds to the variance
 * and to no other lag, so it shows as a spike at 0. Grain finer than a pixel cannot be told from it.
 */
function separate(correlations: readonly number[]): { share: number; radiusPx: number } {
  let best = { share: 0, radiusPx: 0, error: Infinity };
  // Neighbours and the grain's own width are what the eye sees; the faint tail is mottle.
  const width = Math.max(1.5, widthOf(correlations));
  const weight = (lag: number): number => (lag === 1 || Math.abs(lag - width) < 1 ? 1 : 0.02);
  for (let radiusPx = 0.4; radiusPx < 8; radiusPx *= 1.01) {
    const shape = (lag: number): number => Math.exp(-((lag / (2 * radiusPx)) ** 2));
    const sum = (term: (lag: number) => number): number =>
      correlations.reduce((total, _, lag) => (lag === 0 ? 0 : total + weight(lag) * term(lag)), 0);
    const free = sum((lag) => correlations[lag] * shape(lag)) / sum((lag) => shape(lag) ** 2);
    const share = clamp(free, 0, 1);
    const error = sum((lag) => (share * shape(lag) - correlations[lag]) ** 2);
    if (error < best.error) best = { share, radiusPx, error };
  }
  return best;
}
