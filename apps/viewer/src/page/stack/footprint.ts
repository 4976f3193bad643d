import type { Grid } from "@bedtwin/scene";
import { Box2, MathUtils, Vector2 } from "three";
import type { Shapes } from "../../server/api.ts";
import { entriesOf } from "../words.ts";
import { onBed } from "./prism.ts";

export type Area = [left: number, front: number, right: number, back: number];

/** The camera's usual place: round from the front, and down from the zenith. */
export const HOME = { azimuthDeg: 20, tiltDeg: 57 };
/** Bounds move in steps of this, so that a growing part does not keep nudging the camera. */
const STEP_MM = 5;
const [ORIGIN, TURN] = [new Vector2(), MathUtils.degToRad(HOME.azimuthDeg)];

/** Where the parts stand, as two boxes: one square to the bed, and a closer fit that is square to the camera. */
export class Footprint {
  readonly #onBed = new Box2();
  readonly #onScreen = new Box2();

  get isEmpty(): boolean {
    return this.#onBed.isEmpty();
  }

  get areas(): [onBed: Area, onScreen: Area] {
    return [rounded(this.#onBed), rounded(this.#onScreen)];
  }

  /** Stray metal is left out. */
  add(shapes: Shapes, grid: Grid): this {
    const point = new Vector2();
    const rings = entriesOf(shapes).flatMap(([material, polygons]) => (material === "extra" ? [] : polygons));
    for (const corner of rings.flatMap(([outer]) => onBed(outer, grid))) {
      this.#onBed.expandByPoint(point.fromArray(corner));
      this.#onScreen.expandByPoint(point.rotateAround(ORIGIN, -TURN));
    }
    return this;
  }
}

/** On the bed, the corners of an area; with `isOnScreen`, of one that is square to the camera. */
export function areaCorners([left, front, right, back]: Area, isOnScreen = false): Vector2[] {
  return [left, right].flatMap((x) =>
    [front, back].map((y) => new Vector2(x, y).rotateAround(ORIGIN, isOnScreen ? TURN : 0)),
  );
}

function rounded({ min, max }: Box2): Area {
  const [down, up] = [Math.floor, Math.ceil].map((round) => (mm: number) => round(mm / STEP_MM) * STEP_MM);
  return [down(min.x), down(min.y), up(max.x), up(max.y)];
}
