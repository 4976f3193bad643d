import type { GreyImage } from "@bedtwin/scene";
import { ease } from "../camera/lighting.ts";
import { Pattern, texel } from "../camera/texture.ts";
import type { Random } from "../random.ts";
import { scaleRows, UNIT_GAIN } from "./scale-rows.ts";

/** Marks that a sound machine shows in every frame. They are drawn from `lasting`, and their grain from `passing`. */
export function addStaticArtefacts(image: GreyImage, lasting: Random, passing: Random): void {
  if (lasting.chance(0.22)) addSootField(image, lasting, passing);
  if (lasting.chance(0.25)) addEdgeBands(image, lasting);
  if (lasting.chance(0.1)) addSensorPattern(image, lasting);
}

/** Many layers of soot darken one side of the bed, and coarsen its grain. */
function addSootField(image: GreyImage, random: Random, passing: Random): void {
  const { width, height } = image;
  const [x, y] = [width * random.between(-0.2, 1.2), height * random.between(-0.2, 1.2)];
  const [reachX, reachY] = [0, 1].map(() => Math.max(100, width * random.logBetween(0.35, 1.6)));
  const [darkening, coarseness] = [random.between(0.1, 0.55), random.between(0.03, 0.16)];
  const [uneven, grain] = [new Pattern(8, random), new Pattern(random.between(0.5, 1.6), passing)];
  const across = Float32Array.from({ length: width }, (_, column) => 1.25 * ((column - x) / reachX) ** 2);
  const columns = new Int32Array(width);
  scaleRows(image, (row) => {
    const [unevenRow, grainRow] = [uneven.row(row >> 2), grain.row(row)];
    const inside = 1.25 * (1 - ((row - y) / reachY) ** 2);
    for (let column = 0; column < columns.length; column++) {
      const soot = ease(inside - across[column]) * (1 + 0.08 * texel(unevenRow, column >> 2));
      columns[column] =
        UNIT_GAIN * (1 - darkening * soot) * (1 + coarseness * soot * texel(grainRow, column));
    }
    return { columns, scale: 1, level: 0 };
  });
}

/** Along the bed's edges, the walls shade or light the powder, and it dips over the gap round the plate. */
function addEdgeBands(image: GreyImage, random: Random): void {
  const { width, height } = image;
  const [rows, columns] = [height, width].map((length) => {
    const gains = new Float32Array(length).fill(1);
    for (const fromEnd of [false, true]) {
      const [bandPx, edgePx] = [random.between(6, 40), random.logBetween(3, 40)];
      const band = random.chance(0.3) ? random.pick([-1, -1, 0.6]) * random.logBetween(0.06, 0.45) : 0;
      const [gapPx, gapWidthPx] = [random.between(6, 30), random.between(1, 3.5)];
      const gap = random.chance(0.25) ? random.pick([-1, 1]) * random.logBetween(0.02, 0.08) : 0;
      for (let inPx = 0; inPx < Math.min(length, 64); inPx++) {
        const off = (inPx - gapPx) / gapWidthPx;
        const line = gap * (off - 0.6) * Math.exp(-0.5 * off * off);
        gains[fromEnd ? length - 1 - inPx : inPx] *= 1 + band * ease(0.5 + (bandPx - inPx) / edgePx) + line;
      }
    }
    return gains;
  });
  const whole = Int32Array.from(columns, (gain) => UNIT_GAIN * gain);
  scaleRows(image, (row) => ({ columns: whole, scale: rows[row], level: 0 }));
}

/** A sensor's columns and rows differ in gain, and a coarse flat-field correction leaves blocks. */
function addSensorPattern(image: GreyImage, random: Random): void {
  const { width, height } = image;
  const [periodPx, hatch] = [random.between(2, 4.2), random.logBetween(0.006, 0.035)];
  const [rows, columns] = [height, width].map((length) => {
    const [contrast, regular] = [hatch * random.between(0.2, 1), random.next()];
    const wave = (at: number): number => 1.4 * Math.sin((2 * Math.PI * at) / periodPx);
    return Float32Array.from(
      { length },
      (_, at) => contrast * (regular * wave(at) + (1 - regular) * random.normal()),
    );
  });
  const [blocks, blotchiness] = [new Pattern(1, random), random.between(0, 0.035)];
  const [blockWidth, blockHeight] = [random.logBetween(25, 130), random.logBetween(8, 60)];
  const blockOf = Int32Array.from({ length: width }, (_, column) => 2 * Math.floor(column / blockWidth));
  const blotched = new Int32Array(width);
  let lastBlockRow = -1;
  scaleRows(image, (row) => {
    const blockRow = blocks.row(Math.floor((3 * row) / blockHeight));
    for (let column = 0; blockRow !== lastBlockRow && column < width; column++) {
      blotched[column] = UNIT_GAIN * (columns[column] + blotchiness * texel(blockRow, blockOf[column]));
    }
    lastBlockRow = blockRow;
    return { columns: blotched, scale: 1, level: 1 + rows[row] };
  });
}
