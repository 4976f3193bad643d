import { type GreyImage, SURFACE_DEFECTS } from "@bedtwin/scene";
import type { LimitReading } from "../grounds.ts";
import type { Segmenter } from "./segmenter.ts";

/** A dark spot on the powder. */
interface Spot {
  column: number;
  row: number;
  /** What its darkest two pixels square lack, as a share of the powder's grey and as a multiple of its grain. */
  depth: number;
  grains: number;
  /** How many pixels' light it takes away in all. */
  shadePx: number;
}

/** A speck may be one coarse grain. */
const SPECK = { depth: 0.15, grains: 4 };

/** Sound powder has specks, and a lump must outdo the coarsest. With next to none, it need only outdo a dead pixel. */
const LUMP = {
  amongSpecks: { depth: 0.28, grains: 9, shadePx: 2.5 },
  alone: { depth: 0.27, grains: 11, shadePx: 1.3 },
};
const FEW_SPECKS = 2;
const MANY_SPOTS = 50;

/** The powder is measured on a square this far from the spot. */
const AROUND_PX = 4;

/** In less light, noise and JPEG make such spots of their own. */
const LEAST_GREY = 48;

const SCORE = 0.9;

/**
 * A lump of two or three pixels looks like the spatter of any healthy layer, which a network learns to pass over.
 * But no spatter survives a recoat, so there every such dark spot on level powder is scored as debris.
 */
export function withSmallLumps(segmenter: Segmenter): Segmenter {
  return {
    name: segmenter.name,
    async segment(image, phase, before) {
      const seen = await segmenter.segment(image, phase, before);
      if (phase !== "recoat") return seen;
      const { columns, rows, cellPx } = seen.cells;
      const first = SURFACE_DEFECTS.indexOf("debris") * columns * rows;
      const lumps = new Map<number, LimitReading[]>();
      for (const lump of lumpsIn(image)) {
        const cell = Math.floor(lump.row / cellPx) * columns + Math.floor(lump.column / cellPx);
        if (seen.defects[first + cell] >= SCORE) continue;
        seen.defects[first + cell] = SCORE;
        lumps.set(cell, readingsOf(lump));
      }
      return { ...seen, lumps };
    },
  };
}

function lumpsIn(image: GreyImage): Spot[] {
  const spots = spotsIn(image);
  const lumps = spots.filter((spot) => outdoes(spot, LUMP.amongSpecks));
  if (spots.length > MANY_SPOTS) return lumps;
  const slight = spots.filter((spot) => outdoes(spot, LUMP.alone));
  const all = [...lumps, ...slight];
  const specks = spots.filter(({ column, row }) =>
    all.every((lump) => Math.hypot(lump.column - column, lump.row - row) > 2 * AROUND_PX),
  );
  return specks.length > FEW_SPECKS ? lumps : all;
}

function outdoes({ depth, grains, shadePx }: Spot, least: typeof LUMP.alone): boolean {
  return depth >= least.depth && grains >= least.grains && shadePx >= least.shadePx;
}

function readingsOf(lump: Spot): LimitReading[] {
  const least = outdoes(lump, LUMP.amongSpecks) ? LUMP.amongSpecks : LUMP.alone;
  return [
    { name: "Darker than the powder by", value: lump.depth, limit: least.depth, unit: "%" },
    { name: "In multiples of the grain", value: lump.grains, limit: least.grains },
    { name: "Shade, in pixels of black", value: lump.shadePx, limit: least.shadePx },
  ];
}

function spotsIn({ width, height, data }: GreyImage): Spot[] {
  const spots: Spot[] = [];
  const steps = (reach: number, edge: boolean): number[] =>
    Array.from({ length: (2 * reach + 1) ** 2 }, (_, at) => [
      at % (2 * reach + 1),
      Math.floor(at / (2 * reach + 1)),
    ])
      .filter((place) => !edge || place.some((each) => each === 0 || each === 2 * reach))
      .map(([across, down]) => (down - reach) * width + across - reach);
  const [ring, inside] = [steps(AROUND_PX, true), steps(2, false)];
  const measure = (column: number, row: number): void => {
    const at = row * width + column;
    const square = (first: number): number =>
      data[first] + data[first + 1] + data[first + width] + data[first + width + 1];
    const darkest = Math.min(square(at), square(at - 1), square(at - width), square(at - width - 1)) / 4;
    // Most calls end here, before the powder is measured properly. On coarse powder, more must.
    if (darkest > (spots.length > MANY_SPOTS ? 0.8 : 1 - SPECK.depth) * data[at + AROUND_PX]) return;
    const powder = ring.reduce((sum, step) => sum + data[at + step], 0) / ring.length;
    const grain = Math.sqrt(
      ring.reduce((sum, step) => sum + (data[at + step] - powder) ** 2, 0) / ring.length,
    );
    const [depth, grains] = [1 - darkest / powder, (powder - darkest) / grain];
    if (powder < LEAST_GREY || depth < SPECK.depth || grains < SPECK.grains) return;
    const shadePx = inside.reduce((sum, step) => sum + 1 - data[at + step] / powder, 0);
    spots.push({ column, row, depth, grains, shadePx });
  };
  // Every square of two holds one pixel of every other row and column.
  for (let row = AROUND_PX; row < height - AROUND_PX; row += 2) {
    for (
      let column = AROUND_PX, at = row * width + column;
      column < width - AROUND_PX;
      column += 2, at += 2
    ) {
      if (8 * data[at] < 7 * data[at + AROUND_PX] && 8 * data[at] < 7 * data[at - AROUND_PX])
        measure(column, row);
    }
  }
  return spots;
}
