import { median } from "@bedtwin/scene";
import type { LimitReading } from "../grounds.ts";
import { type FrameStatistics, TILES } from "./frame-statistics.ts";

/** Steel differs from powder by at least this factor. A short feed differs by about a tenth. */
const CONTRAST = 1.25;
/** Two patches of powder differ by less than this factor. */
const ALIKE = 1.1;
/** A band is at least this many patches wide, and crosses this share of the bed. */
const BAND_TILES = 2;
const BAND_SHARE = 0.85;
/** Something of any shape hides the bed if it leaves only this much of the light on this share of it. */
const SHADE = { left: 0.35, share: 0.25 };

/** The first and last column of patches. */
type Band = [first: number, last: number];

/** How much of the bed something hides from the camera, if it does. `before` is a recent frame of a steady scene. */
export function findObstruction(
  { tiles }: FrameStatistics,
  before: FrameStatistics | undefined,
): LimitReading | undefined {
  const changes = before && changesSince(before.tiles, tiles);
  if (!changes) return widthOf(barOnPowder(tiles) ?? barOnPowder(turned(tiles)));
  const shaded = changes.filter((change) => change < SHADE.left).length / changes.length;
  if (shaded > SHADE.share)
    return { name: "Share of the bed gone dark", value: shaded, limit: SHADE.share, unit: "%" };
  return widthOf(newBand(tiles, changes) ?? newBand(turned(tiles), turned(changes)));
}

function widthOf(band: Band | undefined): LimitReading | undefined {
  const name = "Share of the bed under a straight band";
  return band && { name, value: (band[1] - band[0] + 1) / TILES, limit: BAND_TILES / TILES, unit: "%" };
}

/** Each patch over what it was, apart from the camera's gain; undefined if the uncovered rest has changed too. */
function changesSince(before: Float32Array, tiles: Float32Array): Float32Array | undefined {
  const gains = tiles.map((grey, at) => (grey + 1) / (before[at] + 1));
  const gain = median(gains.filter((each) => each >= SHADE.left));
  const changes = gains.map((each) => each / gain);
  const rest = changes.filter((change) => !differs(change, CONTRAST));
  const isSame = rest.length > tiles.length / 5 && median(rest.map((change) => Math.abs(change - 1))) < 0.03;
  return isSame ? changes : undefined;
}

/** In one frame alone, a dark band could be the chamber's wall or a gap, unless the same powder lies on both sides. */
function barOnPowder(tiles: Float32Array): Band | undefined {
  const inRow = overRowMedians(tiles);
  return bandsWhere((at) => inRow[at] * CONTRAST < 1).find(([first, last]) => {
    if (!hasStraightEdge(tiles, first, -1) || !hasStraightEdge(tiles, last, 1)) return false;
    const [left, right] = [first - 2, last + 2].map((column) =>
      median(inRow.filter((_, at) => at % TILES === column)),
    );
    return !differs(left, CONTRAST) && !differs(right, CONTRAST) && !differs(left / right, ALIKE);
  });
}

function newBand(tiles: Float32Array, changes: Float32Array): Band | undefined {
  const hasChanged = (at: number): boolean => differs(changes[at], CONTRAST);
  if (bandsWhere(hasChanged).length === 0) return undefined;
  // A band that has changed to look like the rest is one that has been uncovered.
  const inRow = overRowMedians(tiles);
  return bandsWhere((at) => hasChanged(at) && differs(inRow[at], ALIKE)).find(
    ([first, last]) => hasStraightEdge(changes, first, -1) || hasStraightEdge(changes, last, 1),
  );
}

function overRowMedians(tiles: Float32Array): Float32Array {
  const rows = Array.from({ length: TILES }, (_, row) =>
    median(tiles.subarray(row * TILES, (row + 1) * TILES)),
  );
  return tiles.map((grey, at) => grey / rows[Math.floor(at / TILES)]);
}

function turned(tiles: Float32Array): Float32Array {
  const swapped = new Float32Array(TILES ** 2);
  for (let row = 0; row < TILES; row++)
    for (let column = 0; column < TILES; column++)
      swapped[column * TILES + row] = tiles[row * TILES + column];
  return swapped;
}

function differs(ratio: number, factor: number): boolean {
  return ratio > factor || ratio * factor < 1;
}

function holdsDown(column: number, test: (at: number) => boolean): boolean {
  let count = 0;
  for (let at = column; at < TILES ** 2; at += TILES) if (test(at)) count++;
  return count >= BAND_SHARE * TILES;
}

function bandsWhere(test: (at: number) => boolean): Band[] {
  const bands: Band[] = [];
  for (let column = 0; column < TILES; column++) {
    const first = column;
    while (column < TILES && holdsDown(column, test)) column++;
    if (column - first >= BAND_TILES) bands.push([first, column - 1]);
  }
  return bands;
}

/** The patch next to a band may straddle its edge, so the one after is read. */
function hasStraightEdge(tiles: Float32Array, column: number, outwards: 1 | -1): boolean {
  const beyond = column + 2 * outwards;
  if (beyond < 0 || beyond >= TILES) return false;
  return holdsDown(column, (at) => differs(tiles[at] / tiles[at + 2 * outwards], CONTRAST));
}
