// The solve ranks shapes as practice does, but the size of its lift is not validated: scaled to a real layer, even a
// 20° overhang would clear the blade. So the constants here turn its results into lift by common design rules.
import {
  type Alloy,
  alloyOf,
  ALLOYS,
  type Grid,
  type IsolatedPart,
  type Plan,
  type PlannedPart,
  type Point,
  radians,
} from "@bedtwin/scene";
import { deflectionUm } from "./blade-drag.ts";
import { isolate } from "./part-coordinates.ts";
import { type Field, PartMechanics } from "./part-mechanics.ts";

/** 45° is safe, 30° shows through the powder, and 20° is hit. Their rises are about 40, 90 and 200. */
const CURL = { levelledRise: 53, umPerRise: 2.7 };
/** A supported ledge 30 mm long and 6 mm thick lies flat, and a bar 200 mm long and 15 mm thick lifts its ends into the blade. */
const PEEL = { levelledUm: 880, gain: 0.6 };
/** A wall across the stroke shows when it is 17 times as tall as it is thick, and is hit at 25 times. */
const FLEX = { levelledUm: 55, gain: 1.2 };
/** The layers and the alloy for which those rules hold. */
const RULE_LAYER_MM = 0.04;
const RULE_STRAIN = ALLOYS.IN625.strain;
/** Up to this height the plate holds a part too firmly for anything but a ledge to lift, so nothing is solved. */
const UNSOLVED_MM = 2;

export type WarpCause = "overhang" | "support-peel" | "thin-wall";

interface Solved {
  part: IsolatedPart;
  mechanics: PartMechanics;
  /** The map from the centres of pixels to voxels. */
  origin: Point;
  perColumn: Point;
  perRow: Point;
}

/** The lift that a part's mechanics drives its top towards, in one layer, at the pixels of a grid. */
export class LiftDemand {
  /** Of the last `at`. */
  cause: WarpCause = "overhang";
  /** Whether a push in some direction would bend all of the top, as it would a thin wall. */
  isSlender = false;
  readonly #isolate: () => IsolatedPart;
  readonly #grid: Grid;
  readonly #alloy: Alloy;
  readonly #strokeDeg: number | undefined;
  #solved?: Solved;
  #rise?: Field;
  #peel?: { before?: Field; after: Field; share: number };
  #flexing: { low: Point; high: Point; liftUm: number }[] = [];
  #ledgeRise = 0;

  /** For a simulation, which solves only the layers that can lift. */
  static onBed(plan: Plan, part: PlannedPart): LiftDemand {
    return new LiftDemand(() => isolate(plan, part), plan.grid, builtAlloy(plan, part), strokeDegOf(plan));
  }

  /** For a part in its own frame, with no blade and with every layer solved. */
  static alone(part: IsolatedPart, grid: Grid, alloy: Alloy): LiftDemand {
    return new LiftDemand(() => ({ ...part, originMm: [0, 0], rotateDeg: 0 }), grid, alloy, undefined);
  }

  private constructor(isolated: () => IsolatedPart, grid: Grid, alloy: Alloy, strokeDeg: number | undefined) {
    this.#isolate = isolated;
    this.#grid = grid;
    this.#alloy = alloy;
    this.#strokeDeg = strokeDeg;
  }

  /** Moves to the layer whose top is at this height. */
  moveTo(zMm: number): void {
    const solved = zMm > UNSOLVED_MM ? (this.#solved ??= this.#solve()) : undefined;
    const voxelMm = solved?.mechanics.voxels.voxelMm ?? UNSOLVED_MM;
    // Stoney's formula, summed along a wedge from one layer thick to one voxel thick, gives what the voxels miss.
    this.#ledgeRise = 6 * Math.log(voxelMm / RULE_LAYER_MM);
    if (!solved) return;

    const { mechanics, part } = solved;
    const { rise, peelUm, bendings } = mechanics.stageAt(zMm);
    const topMm = Math.ceil(zMm / voxelMm - 1e-6) * voxelMm;
    const before = topMm > voxelMm ? mechanics.stageAt(topMm - voxelMm).peelUm : undefined;
    this.#rise = rise;
    this.#peel = peelUm && { before, after: peelUm, share: 1 - (topMm - zMm) / voxelMm };
    this.isSlender =
      bendings.length > 0 &&
      bendings.every(({ deflectionsUm }) => Math.max(...deflectionsUm) > FLEX.levelledUm);
    this.#flexing = [];
    for (const bending of this.#strokeDeg === undefined ? [] : bendings) {
      const liftUm = flexLiftUm(
        deflectionUm(bending, this.#strokeDeg! - part.rotateDeg) * (zMm / topMm) ** 3,
      );
      const [low, high] = bending.box.map(
        (corner, side) => corner.map((mm) => mm / voxelMm + side - 0.5) as Point,
      );
      if (liftUm > 0) this.#flexing.push({ low, high, liftUm });
    }
  }

  /** Whether `at` is 0 for every pixel whose overhang is no flatter than this. */
  isLevel(cotangent: number): boolean {
    const peelUm = Math.max(this.#peel?.before?.most ?? 0, this.#peel?.after.most ?? 0);
    return (
      this.#curlUm(this.#rise?.most ?? 0, cotangent) <= 0 &&
      peelUm <= PEEL.levelledUm &&
      this.#flexing.length === 0
    );
  }

  /** The most that the top rises as one real layer cools. The next layer levels this again. */
  elasticRiseUm(cotangent: number, layerUm: number): number {
    return -this.#alloy.strain * layerUm * ((this.#rise?.most ?? 0) + this.#ledgeRise * cotangent ** 2);
  }

  /** At a pixel, which overhangs at a slope with this cotangent. */
  at(column: number, row: number, cotangent: number): number {
    this.cause = "overhang";
    if (!this.#solved) return Math.max(0, this.#curlUm(0, cotangent));
    const { origin, perColumn, perRow } = this.#solved;
    const x = origin[0] + column * perColumn[0] + row * perRow[0];
    const y = origin[1] + column * perColumn[1] + row * perRow[1];
    let liftUm = Math.max(0, this.#curlUm(this.#sample(this.#rise, x, y), cotangent));
    if (this.#peel) {
      const { before, after, share } = this.#peel;
      const peeledUm = (1 - share) * this.#sample(before, x, y) + share * this.#sample(after, x, y);
      const peelUm = PEEL.gain * (peeledUm - PEEL.levelledUm);
      if (peelUm > liftUm) [liftUm, this.cause] = [peelUm, "support-peel"];
    }
    for (const { low, high, liftUm: flexUm } of this.#flexing) {
      const isInside = x >= low[0] && x <= high[0] && y >= low[1] && y <= high[1];
      if (isInside && flexUm > liftUm) [liftUm, this.cause] = [flexUm, "thin-wall"];
    }
    return liftUm;
  }

  #curlUm(rise: number, cotangent: number): number {
    const whole = (rise + this.#ledgeRise * cotangent * cotangent) * (this.#alloy.strain / RULE_STRAIN);
    return CURL.umPerRise * (whole - CURL.levelledRise);
  }

  #sample(field: Field | undefined, x: number, y: number): number {
    if (!field) return 0;
    const { values } = field;
    const { size } = this.#solved!.mechanics.voxels;
    const column = Math.max(0, Math.min(size[0] - 1, Math.floor(x)));
    const row = Math.max(0, Math.min(size[1] - 1, Math.floor(y)));
    const front = column + (size[0] + 1) * row;
    const back = front + size[0] + 1;
    const inFront = values[front] + (x - column) * (values[front + 1] - values[front]);
    const behind = values[back] + (x - column) * (values[back + 1] - values[back]);
    return inFront + (y - row) * (behind - inFront);
  }

  #solve(): Solved {
    const [part, { mmPerPx, height }] = [this.#isolate(), this.#grid];
    const mechanics = PartMechanics.of(part, mmPerPx, this.#alloy, this.#strokeDeg === undefined);
    const [cos, sin] = [Math.cos, Math.sin].map((f) => f(radians(part.rotateDeg)) / mechanics.voxels.voxelMm);
    const unturn = (xMm: number, yMm: number): Point => [cos * xMm + sin * yMm, cos * yMm - sin * xMm];
    return {
      part,
      mechanics,
      origin: unturn(mmPerPx / 2 - part.originMm[0], (height - 0.5) * mmPerPx - part.originMm[1]),
      perColumn: unturn(mmPerPx, 0),
      perRow: unturn(0, -mmPerPx),
    };
  }
}

/** More energy shrinks a layer more. */
export function builtAlloy({ material }: Plan, { energy }: PlannedPart): Alloy {
  const alloy = alloyOf(material);
  return { ...alloy, strain: alloy.strain * energy };
}

/** The line of the recoater's stroke, anticlockwise from x. */
export function strokeDegOf({ machine }: Plan): number {
  return machine.recoater.direction.endsWith("x") ? 0 : 90;
}

/** A part that the blade bends too far takes a set, which raises its top. */
export function flexLiftUm(bentUm: number): number {
  return Math.max(0, FLEX.gain * (bentUm - FLEX.levelledUm));
}
