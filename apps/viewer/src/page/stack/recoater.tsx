import type { RecoatDirection } from "@bedtwin/monitor";
import type { ReactNode } from "react";
import { DoubleSide, Shape, Vector3 } from "three";
import type { Area } from "./footprint.ts";

/** In shares of the blade's length. */
const [GAP, THICKNESS, HEIGHT, ARROW] = [0.24, 0.018, 0.04, 0.1];
const SHADES = ["#5b6877", "#5b6877", "#49545f", "#49545f", "#8795a5", "#49545f"];
const arrow = new Shape()
  .moveTo(0, -0.07)
  .lineTo(0.6, -0.07)
  .lineTo(0.6, -0.26)
  .lineTo(1, 0)
  .lineTo(0.6, 0.26)
  .lineTo(0.6, 0.07)
  .lineTo(0, 0.07);

export interface Parking {
  centre: Vector3;
  /** The one that is nearer the front right comes first. */
  ends: Vector3[];
  lengthMm: number;
  /** The direction of travel, from the x axis. */
  angle: number;
  /** Only the axis of travel is known. */
  isEitherWay: boolean;
}

/** Where the blade waits: beside the parts, on the side that its stroke starts from. */
export function parkBeside([left, front, right, back]: Area, stroke: RecoatDirection): Parking {
  const isAlongX = stroke.endsWith("x");
  const travel = new Vector3(+isAlongX, +!isAlongX, 0).multiplyScalar(stroke.startsWith("+") ? 1 : -1);
  const [strokeMm, acrossMm] = isAlongX ? [right - left, back - front] : [back - front, right - left];
  const lengthMm = 0.75 * Math.max(acrossMm, 0.6 * strokeMm);
  const centre = new Vector3((left + right) / 2, (front + back) / 2, 0).addScaledVector(
    travel,
    -(strokeMm / 2 + GAP * lengthMm),
  );
  const along = new Vector3(+!isAlongX, -isAlongX, 0);
  const ends = [0.5, -0.5].map((share) => centre.clone().addScaledVector(along, share * lengthMm));
  return { centre, ends, lengthMm, angle: Math.atan2(travel.y, travel.x), isEitherWay: stroke.length === 1 };
}

/** The blade at the height of the layer in view, with arrows that point the way it travels. */
export function Recoater({ parking, heightMm }: { parking: Parking; heightMm: number }): ReactNode {
  const { centre, lengthMm, angle, isEitherWay } = parking;
  return (
    <group position={[centre.x, centre.y, heightMm]} rotation-z={angle} scale={lengthMm}>
      <mesh position-z={HEIGHT / 2} renderOrder={2}>
        <boxGeometry args={[THICKNESS, 1, HEIGHT]} />
        {SHADES.map((colour, face) => (
          <meshBasicMaterial key={face} attach={`material-${face}`} color={colour} depthTest={false} />
        ))}
      </mesh>
      {(isEitherWay ? [1, -1] : [1]).flatMap((way) =>
        [-0.35, 0, 0.35].map((along) => (
          <mesh
            key={`${way} ${along}`}
            position={[way * 2 * THICKNESS, along, 0]}
            scale={way * ARROW}
            renderOrder={1}
          >
            <shapeGeometry args={[arrow]} />
            <meshBasicMaterial color={SHADES[4]} side={DoubleSide} depthTest={false} />
          </mesh>
        )),
      )}
    </group>
  );
}
