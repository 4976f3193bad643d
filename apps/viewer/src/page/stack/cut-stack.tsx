import type { Grid } from "@bedtwin/scene";
import { createPortal, useFrame, useThree } from "@react-three/fiber";
import { type ReactNode, type RefObject, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { DoubleSide, type OrthographicCamera, Scene } from "three";
import type { Slab } from "../../server/api.ts";
import { entriesOf } from "../words.ts";
import type { Area } from "./footprint.ts";
import { StackRenderer, type StackScene } from "./stack-renderer.ts";
import { Plate } from "./plate.tsx";
import { sectionOf, type SideCut } from "./section.ts";
import { Solids } from "./solids.ts";

/** How long the camera must rest before it is worth taking snapshots. */
const REST_MS = 250;

interface Props extends Omit<StackScene, "plate" | "top" | "isDragged"> {
  grid: Grid;
  plate: Area;
  top: Slab[];
  /** Set while the pointer holds the camera. */
  drag: RefObject<unknown>;
  /** Drawn over the stack, with heights in layers. */
  children: ReactNode;
}

/** The plate and the build on it, cut at a layer and perhaps from the side. */
export function CutStack({ grid, plate, top, drag, children, ...stack }: Props): ReactNode {
  const { solids, wholeLayer, hidden, cut, baseLayer, layerMm } = stack;
  const { gl, invalidate } = useThree();
  const [own] = useState(() => ({
    stackRenderer: new StackRenderer(),
    plate: new Scene(),
    top: new Solids(grid),
  }));
  const resting = useRef<ReturnType<typeof setTimeout>>(undefined);

  useLayoutEffect(() => {
    for (const slab of top) own.top.stack(slab);
    return () => own.top.empty();
  }, [own, top]);
  useLayoutEffect(() => invalidate());
  useEffect(() => () => solids.release(), [solids]);
  useEffect(() => {
    // Frames are drawn on demand, so nothing else would fill a context that the browser took and gave back.
    const redraw = (): void => {
      own.stackRenderer.forget();
      invalidate();
    };
    gl.domElement.addEventListener("webglcontextrestored", redraw);
    return () => {
      gl.domElement.removeEventListener("webglcontextrestored", redraw);
      clearTimeout(resting.current);
      own.stackRenderer.release();
      own.top.release();
    };
  }, [own, gl, invalidate]);

  useFrame((state) => {
    const { gl: renderer, camera, scene } = state;
    renderer.autoClear = false;
    renderer.setClearColor("#12161b");
    camera.updateMatrixWorld();
    const isStill = own.stackRenderer.paint(renderer, camera as OrthographicCamera, {
      ...stack,
      plate: own.plate,
      top: own.top,
      isDragged: drag.current !== null,
    });
    renderer.render(scene, camera);
    const ariaLabel = top.length > 0 ? `The build up to layer ${top.at(-1)!.lastLayer}` : "The empty plate";
    Object.assign(renderer.domElement, { role: "img", ariaLabel });
    clearTimeout(resting.current);
    // A slow frame or a slow hand is no rest: snapshots would stall the drag. Its end draws the view again.
    if (!isStill) resting.current = setTimeout(() => drag.current ?? invalidate(), REST_MS);
  }, 1);

  return (
    <>
      {createPortal(<Plate area={plate} />, own.plate)}
      <group position-z={-baseLayer * layerMm} scale-z={layerMm}>
        {cut && (
          <Section
            {...{ grid, solids, top, hidden, ...cut }}
            topLayer={Math.min(wholeLayer, solids.lastLayer)}
          />
        )}
        {children}
      </group>
    </>
  );
}

type SectionProps = Pick<Props, "grid" | "solids" | "top" | "hidden"> & SideCut & { topLayer: number };

/** All that is left of the stack lies behind its section, which is therefore drawn over it. */
function Section({ grid, solids, top, hidden, axis, mm, topLayer }: SectionProps): ReactNode {
  const geometry = useMemo(() => {
    const whole = solids.columns
      .filter(({ firstLayer }) => firstLayer <= topLayer)
      .map((column) => ({ ...column, lastLayer: Math.min(column.lastLayer, topLayer) }));
    const rest = top.flatMap((slab) =>
      entriesOf(slab.shapes).map(([material, polygons]) => ({ ...slab, material, polygons })),
    );
    const shown = [...whole, ...rest].filter(({ material }) => !hidden.includes(material));
    return sectionOf(shown, { axis, mm }, grid);
  }, [grid, solids, top, hidden, axis, mm, topLayer]);
  useEffect(() => () => geometry.dispose(), [geometry]);
  return (
    <mesh geometry={geometry} frustumCulled={false}>
      <meshBasicMaterial vertexColors side={DoubleSide} depthTest={false} />
    </mesh>
  );
}
