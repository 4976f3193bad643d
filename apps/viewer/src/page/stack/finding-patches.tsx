import type { Grid } from "@bedtwin/scene";
import type { ThreeEvent } from "@react-three/fiber";
import { type ReactNode, useEffect, useMemo } from "react";
import { ShapeUtils, Vector2 } from "three";
import type { FindingView, LayerRange, Polygon } from "../../server/api.ts";
import { clamp } from "../clamp.ts";
import { FINDING_COLOUR } from "../materials.ts";
import type { Marker } from "./markers.ts";
import { Lines } from "./plate.tsx";
import { onBed, prism } from "./prism.ts";

/** A press that moves further than this turns the camera, and picks nothing. */
const CLICK_PX = 3;
const TINT = 0.3;
/** A larger patch is fainter, or one short feed would veil the whole build. */
const SMALL_MM2 = 150;

interface Props {
  grid: Grid;
  markers: Marker[];
  /** Those of the frame in view, which lie on the cut. */
  findings: FindingView[];
  layer: number;
  onPick(marker: Marker, layer: number): void;
}

/** What the monitor found, where it lies in the stack and up to the cut. */
export function FindingPatches({ grid, markers, findings, layer, onPick }: Props): ReactNode {
  const onCut = { firstLayer: layer, lastLayer: layer, colour: FINDING_COLOUR, strength: 1 };
  return (
    <>
      {markers.map((marker) => {
        const { key, outline, colour, firstLayer } = marker;
        const range = { firstLayer, lastLayer: Math.min(layer, marker.lastLayer) };
        return (
          firstLayer <= layer && (
            <Patch
              key={key}
              {...{ grid, outline, colour, ...range }}
              strength={0.5}
              onPick={(to) => onPick(marker, to)}
            />
          )
        );
      })}
      {findings.map(({ outline }, at) => (
        <Patch key={at} {...{ grid, outline, ...onCut }} />
      ))}
    </>
  );
}

interface PatchProps extends LayerRange {
  outline: Polygon[];
  grid: Grid;
  colour: string;
  /** From 0 to 1: how much it stands out. */
  strength: number;
  /** Gets the layer that was clicked. */
  onPick?(layer: number): void;
}

/** An outline raised through some layers, which shows through whatever it lies in. */
function Patch({ outline, grid, firstLayer, lastLayer, colour, strength, onPick }: PatchProps): ReactNode {
  const { faces, rim, fade } = useMemo(() => {
    const corners = outline
      .flat()
      .flatMap((ring) => onBed(ring, grid).flatMap((corner, at, all) => [all.at(at - 1)!, corner]));
    const areaMm2 = outline
      .flat()
      .reduce((sum, ring) => sum + ShapeUtils.area(onBed(ring, grid).map(([x, y]) => new Vector2(x, y))), 0);
    return {
      faces: prism(outline, grid),
      rim: new Float32Array(corners.flatMap(([x, y]) => [x, y, 1])),
      fade: Math.min(1, Math.sqrt(SMALL_MM2 / areaMm2)),
    };
  }, [outline, grid]);
  useEffect(() => () => faces.dispose(), [faces]);
  const layers = lastLayer - firstLayer + 1;
  const onClick = (event: ThreeEvent<MouseEvent>): void => {
    if (event.delta > CLICK_PX) return;
    event.stopPropagation();
    const share = event.object.worldToLocal(event.point.clone()).z;
    onPick?.(clamp(firstLayer + Math.floor(share * layers), firstLayer, lastLayer));
  };
  return (
    <group position-z={firstLayer - 1} scale-z={layers}>
      <mesh geometry={faces} onClick={onPick && onClick}>
        <meshBasicMaterial
          color={colour}
          transparent
          opacity={TINT * strength * fade}
          depthTest={false}
          depthWrite={false}
        />
      </mesh>
      <Lines ends={rim} colour={colour} opacity={strength === 1 ? 1 : strength * Math.sqrt(fade)} />
    </group>
  );
}
