import { fitLighting, type Lighting, type Segmenter } from "@bedtwin/monitor";
import {
  clamp,
  type GreyImage,
  gridOf,
  type Machine,
  type Phase,
  type Point,
  type Spans,
} from "@bedtwin/scene";
import type { Random } from "@bedtwin/synth-data";
import { cropImage } from "../../fit/crop-image.ts";

const TILE_PX = 256;

/** A cell of a healthy frame that a model scores this highly is one to learn from. */
const DOUBTED = 0.25;

/** The share of tiles that are aimed at such cells, where a frame has any. */
const AIMED = 0.6;

/** A real frame, from above and with the recoater travelling along the rows. */
export interface RealBed {
  image: GreyImage;
  /** The same without its parts. */
  clean: GreyImage;
  lighting: Lighting;
  /** Where a model saw defects that are not there. */
  doubted: Point[];
  /** Nobody has labelled the parts, so they are taken to be where that model saw them. */
  metal: Spans;
}

/** A square of a bed. */
export interface Tile {
  left: number;
  top: number;
  sidePx: number;
}

export async function realBedOf(
  image: GreyImage,
  clean: GreyImage,
  phase: Phase,
  model: Segmenter,
): Promise<RealBed> {
  const doubted: Point[] = [];
  const { cells, defects, metal } = await model.segment(image, phase);
  for (const [at, score] of defects.entries()) {
    if (score < DOUBTED) continue;
    const [column, row] = [at % cells.columns, Math.floor(at / cells.columns) % cells.rows];
    doubted.push([(column + 0.5) * cells.cellPx, (row + 0.5) * cells.cellPx]);
  }
  return { image, clean, lighting: fitLighting(image), doubted, metal };
}

export function pickTile({ image: { width, height }, doubted }: RealBed, random: Random): Tile {
  const sidePx = Math.min(TILE_PX, width, height);
  const [x, y] =
    doubted.length > 0 && random.chance(AIMED)
      ? random.pick(doubted)
      : [width * random.next(), height * random.next()];
  const start = (middle: number, size: number): number =>
    clamp(Math.round(middle - sidePx * random.between(0.3, 0.7)), 0, size - sidePx);
  return { left: start(x, width), top: start(y, height), sidePx };
}

export function cutTile(image: GreyImage, { left, top, sidePx }: Tile): GreyImage {
  return cropImage(image, left, top, sidePx);
}

/** The lighting of the whole bed, which is what the monitor removes, in the tile's own x and y. */
export function lightingOfTile({ image, lighting }: RealBed, { left, top, sidePx }: Tile): Lighting {
  const [level, perX, perY, xx, xy, yy] = lighting;
  const [scaleX, scaleY] = [sidePx / image.width, sidePx / image.height];
  const [x, y] = [(2 * left + sidePx) / image.width - 1, (2 * top + sidePx) / image.height - 1];
  return Float64Array.of(
    level + perX * x + perY * y + xx * x * x + xy * x * y + yy * y * y,
    scaleX * (perX + 2 * xx * x + xy * y),
    scaleY * (perY + 2 * yy * y + xy * x),
    xx * scaleX * scaleX,
    xy * scaleX * scaleY,
    yy * scaleY * scaleY,
  );
}

/** A machine's outline of its powder, in the millimetres of a bed that is just this tile. */
export function outlineInTile(machine: Machine, { left, top, sidePx }: Tile): Point[] | undefined {
  const { height, mmPerPx } = gridOf(machine);
  return machine.look.chamber.outline?.map(([xMm, yMm]) => {
    const place = [xMm / mmPerPx, height - yMm / mmPerPx];
    const [column, row] = machine.recoater.direction.endsWith("y") ? place.reverse() : place;
    return [(column - left) * mmPerPx, (sidePx - (row - top)) * mmPerPx];
  });
}
