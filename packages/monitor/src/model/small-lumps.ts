import { type GreyImage, SURFACE_DEFECTS } from "@bedtwin/scene";
import type { Segmenter } from "./segmenter.ts";

/** The darkest two pixels square of a lump lack this share of the powder's grey, and this many times its grain. */
const LEAST_DEPTH = { share: 0.28, grains: 9 };

/** In all, a lump takes away the light of this many pixels. The coarsest grains of sound powder take less. */
const LEAST_SHADE_PX = 2.5;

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
    async segment(image, phase) {
      const seen = await segmenter.segment(image, phase);
      if (phase !== "recoat") return seen;
      const { columns, rows, cellPx } = seen.cells;
      const first = SURFACE_DEFECTS.indexOf("debris") * columns * rows;
      for (const [column, row] of darkSpots(image)) {
        const cell = first + Math.floor(row / cellPx) * columns + Math.floor(column / cellPx);
        seen.defects[cell] = Math.max(seen.defects[cell], SCORE);
      }
      return seen;
    },
  };
}

function darkSpots({ width, height, data }: GreyImage): [column: number, row: number][] {
  const spots: [number, number][] = [];
  const steps = (reach: number, edge: boolean): number[] =>
    Array.from({ length: (2 * reach + 1) ** 2 }, (_, at) => [
      at % (2 * reach + 1),
      Math.floor(at / (2 * reach + 1)),
    ])
      .filter((place) => !edge || place.some((each) => each === 0 || each === 2 * reach))
      .map(([across, down]) => (down - reach) * width + across - reach);
  const [ring, inside] = [steps(AROUND_PX, true), steps(2, false)];
  const isSpot = (at: number): boolean => {
    const square = (first: number): number =>
      data[first] + data[first + 1] + data[first + width] + data[first + width + 1];
    const darkest = Math.min(square(at), square(at - 1), square(at - width), square(at - width - 1)) / 4;
    // Most calls end here, before the powder is measured properly.
    if (darkest > 0.8 * data[at + AROUND_PX]) return false;
    const powder = ring.reduce((sum, step) => sum + data[at + step], 0) / ring.length;
    const grain = Math.sqrt(
      ring.reduce((sum, step) => sum + (data[at + step] - powder) ** 2, 0) / ring.length,
    );
    return (
      powder >= LEAST_GREY &&
      powder - darkest >= Math.max(LEAST_DEPTH.share * powder, LEAST_DEPTH.grains * grain) &&
      inside.reduce((sum, step) => sum + 1 - data[at + step] / powder, 0) >= LEAST_SHADE_PX
    );
  };
  // Every square of two holds one pixel of every other row and column.
  for (let row = AROUND_PX; row < height - AROUND_PX; row += 2) {
    for (
      let column = AROUND_PX, at = row * width + column;
      column < width - AROUND_PX;
      column += 2, at += 2
    ) {
      if (8 * data[at] < 7 * data[at + AROUND_PX] && 8 * data[at] < 7 * data[at - AROUND_PX] && isSpot(at)) {
        spots.push([column, row]);
      }
    }
  }
  return spots;
}
