import { type ReactNode, useEffect, useMemo } from "react";
import { BufferAttribute, BufferGeometry } from "three";
import type { Area } from "./footprint.ts";

export const GRID_MM = 10;
const THICKNESS_MM = 6;

export function Plate({ area: [, , width, depth] }: { area: Area }): ReactNode {
  const lines = useMemo(() => {
    const ends: number[] = [];
    for (let x = GRID_MM; x < width - 0.01; x += GRID_MM) ends.push(x, 0, 0, x, depth, 0);
    for (let y = GRID_MM; y < depth - 0.01; y += GRID_MM) ends.push(0, y, 0, width, y, 0);
    return new Float32Array(ends);
  }, [width, depth]);
  // The plate writes no depth, so that even one thin layer stands clear of it.
  return (
    <>
      <mesh position={[width / 2, depth / 2, -THICKNESS_MM / 2]}>
        <boxGeometry args={[width, depth, THICKNESS_MM]} />
        {["#191e24", "#1d232a", "#1d232a", "#1d232a", "#272e36"].map((colour, face) => (
          <meshBasicMaterial key={face} attach={`material-${face}`} color={colour} depthWrite={false} />
        ))}
      </mesh>
      <Lines ends={lines} colour="#323b45" />
    </>
  );
}

/** Line segments that nothing drawn before them can hide. */
export function Lines({
  ends,
  colour,
  opacity = 1,
}: {
  ends: Float32Array;
  colour: string;
  opacity?: number;
}): ReactNode {
  const geometry = useMemo(
    () => new BufferGeometry().setAttribute("position", new BufferAttribute(ends, 3)),
    [ends],
  );
  useEffect(() => () => geometry.dispose(), [geometry]);
  return (
    <lineSegments geometry={geometry}>
      <lineBasicMaterial color={colour} transparent opacity={opacity} depthTest={false} depthWrite={false} />
    </lineSegments>
  );
}
