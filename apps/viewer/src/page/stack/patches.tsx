import type { Grid } from "@bedtwin/scene";
import { type ReactNode, useEffect, useMemo } from "react";
import type { Finding } from "../../server/api.ts";
import { Lines } from "./plate.tsx";
import { onBed, prism } from "./prism.ts";

const COLOUR = "#f0e442";

/** Findings as tinted, outlined patches on top of a layer. */
export function Patches({
  findings,
  grid,
  layer,
}: {
  findings: Finding[];
  grid: Grid;
  layer: number;
}): ReactNode {
  const { fill, ends } = useMemo(() => {
    // A tint would hide the colour of missing or extra metal, which is what a deviation is.
    const tinted = findings.flatMap(({ kind, outline }) => (kind === "deviation" ? [] : outline));
    const corners = findings
      .flatMap(({ outline }) => outline.flat())
      .flatMap((ring) => onBed(ring, grid).flatMap((corner, at, all) => [all.at(at - 1)!, corner]));
    return { fill: prism(tinted, grid), ends: new Float32Array(corners.flatMap(([x, y]) => [x, y, 1])) };
  }, [findings, grid]);
  useEffect(() => () => fill.dispose(), [fill]);
  return (
    <group position-z={layer - 1}>
      <mesh geometry={fill}>
        <meshBasicMaterial color={COLOUR} transparent opacity={0.4} depthTest={false} depthWrite={false} />
      </mesh>
      <Lines ends={ends} colour={COLOUR} order={1} />
    </group>
  );
}
