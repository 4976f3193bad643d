import { type Calibration, DIRECTIONS, type Machine, machineSchema } from "@bedtwin/scene";
import type { Random } from "../random.ts";
import { plainLook, randomLook } from "./random-look.ts";
import { withWallsInView } from "./random-walls.ts";

/** A look's textures are drawn for pixels no larger than this, or they would be coarser than any real ones. */
const COARSEST_DETAIL_MM = 0.8;

/** The share of cameras of each view that catch a thin wedge of wall. */
const WALLS_IN_VIEW = { overhead: 0, askew: 0.3, edge: 0.35, oblique: 0 };

export interface RandomMachineOptions {
  /** The bed is a square of this many pixels. */
  gridPx: number;
  /**
   * `overhead`: the frame is the bed, pixel for pixel. `askew`: a frame of that size, slightly turned and
   * keystoned. `edge`: the same, but off centre, so that it shows one side or one corner of the chamber.
   * `oblique`: a frame of another size that shows the whole bed and some of the chamber.
   */
  view: "overhead" | "askew" | "edge" | "oblique";
  /** Flat parts on flat powder, as a simple renderer draws them, in place of a lifelike look. */
  plain: boolean;
  /** The bed is at least this wide. */
  leastMm?: number;
  /** The size of a pixel, in place of a random one. */
  mmPerPx?: number;
}

/** A small machine with any resolution and look, whose recoater travels along the grid's rows. */
export function randomMachine(random: Random, options: RandomMachineOptions): Machine {
  const { gridPx, view, plain, leastMm = 0 } = options;
  // Most machines' frames come to about a third of a millimetre a pixel.
  const drawn = random.chance(0.55) ? random.between(0.26, 0.4) : random.logBetween(0.1, 0.55);
  const mmPerPx = options.mmPerPx ?? Math.max(drawn, leastMm / gridPx);
  const sideMm = gridPx * mmPerPx;
  const detailMm = Math.min(mmPerPx, COARSEST_DETAIL_MM);
  const usual = plain ? plainLook(random, detailMm) : randomLook(random, sideMm, detailMm);
  const { camera, look } =
    !plain && random.chance(WALLS_IN_VIEW[view])
      ? withWallsInView(random, usual, gridPx, sideMm)
      : { camera: randomCalibration(random, gridPx, view), look: usual };
  return machineSchema.parse({
    name: "random",
    bedMm: [sideMm, sideMm, 1000],
    gridPx,
    recoater: { direction: random.pick(["+x", "-x"]), blade: random.chance(0.8) ? "soft" : "hard" },
    gasFlow: random.pick(DIRECTIONS),
    camera,
    look,
  });
}

function randomCalibration(random: Random, gridPx: number, view: RandomMachineOptions["view"]): Calibration {
  const sidePx = view === "oblique" ? Math.round(gridPx * random.between(0.95, 1.35)) : gridPx;
  // The bed's half-width as a share of the frame's, how far it turns in radians, and how far each corner strays.
  const [size, turn, stray] = {
    overhead: [1, 0, 0],
    askew: [random.between(1.08, 1.2), random.between(-0.08, 0.08), 0.05],
    edge: [random.between(1.1, 1.25), random.between(-0.07, 0.07), 0.06],
    oblique: [0.92, random.between(-0.02, 0.02), 0.05],
  }[view];
  const offCentre = (): number => random.pick([-1, 1]) * (size - 1 + random.between(0.15, 1.2));
  const sides = view === "edge" ? random.pick(["x", "y", "y", "xy"]) : "";
  const [shiftX, shiftY] = ["x", "y"].map((axis) => (sides.includes(axis) ? offCentre() : 0));
  const corner = (x: number, y: number): [number, number] => [
    (sidePx / 2) * (1 + shiftX + size * (x - turn * y) + stray * random.between(-1, 1)),
    (sidePx / 2) * (1 + shiftY + size * (y + turn * x) + stray * random.between(-1, 1)),
  ];
  return {
    widthPx: sidePx,
    heightPx: sidePx,
    corners: [corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)],
    distortion: 0,
  };
}
