import type { GreyImage } from "@bedtwin/scene";
import { type Disc, findDiscs } from "./discs.ts";
import { type Dot, dotGridSize, findDotGrids } from "./dot-grid.ts";
import { findHoles, type Holes, type PlateSpec } from "./plate.ts";
import { pyramidOf } from "./pyramid.ts";

const BOARD_SIDE = 7;

/** A board that reaches out of the photo still tells how the lens bends its edge. */
const LEAST_DOTS = 25;

export type PhotoContent =
  | { kind: "board"; dots: Dot[] }
  | { kind: "plate"; holes: Holes }
  | { kind: "nothing"; reason: string };

/** Tells from its content whether a photo shows the dot board, the plate or neither. */
export function classifyPhoto(photo: GreyImage, plate: PlateSpec): PhotoContent {
  let discs: Disc[] = [];
  let lattices: Dot[][] = [];
  const fitsBoard = (dots: Dot[]): boolean =>
    dotGridSize(dots).every((side) => side >= 4 && side <= BOARD_SIDE);
  for (discs of findDiscs(pyramidOf(photo))) {
    lattices = findDotGrids(discs);
    if (lattices.some((dots) => fitsBoard(dots) && dots.length === BOARD_SIDE ** 2)) break;
  }
  const board = lattices.find(fitsBoard);
  if (board && board.length >= LEAST_DOTS) return { kind: "board", dots: board };

  const dots = new Set(lattices.flat().map(({ disc }) => disc));
  const lens = { widthPx: photo.width, heightPx: photo.height, distortion: 0 };
  const holes = findHoles(
    discs.filter((disc) => !dots.has(disc)),
    lens,
    plate,
  );
  if (holes) return { kind: "plate", holes };
  const reason = board
    ? `only ${board.length} dots of a board are clear, and ${LEAST_DOTS} are needed`
    : lattices.length > 0
      ? `its dots make a pattern of ${dotGridSize(lattices[0]).join("×")}, not ${BOARD_SIDE}×${BOARD_SIDE}`
      : "it shows neither a dot board nor all four of the plate's holes";
  return { kind: "nothing", reason };
}
