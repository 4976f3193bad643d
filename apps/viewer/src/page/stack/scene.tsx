import type { Job } from "@bedtwin/monitor";
import { useFrame, useThree } from "@react-three/fiber";
import { type ReactNode, type RefObject, useEffect, useLayoutEffect, useState } from "react";
import { Vector3 } from "three";
import type { LayerView, Material } from "../../server/api.ts";
import { Patches } from "./patches.tsx";
import { Solids } from "./solids.ts";

interface Props {
  job: Job;
  solids: Solids;
  view: LayerView;
  hidden: ReadonlySet<Material>;
  /** How tall one layer is drawn. */
  layerMm: number;
}

/** The build, cut at the layer in view, with that layer's findings lying on the cut. */
export function CutStack({ job: { grid }, solids, view, hidden, layerMm }: Props): ReactNode {
  const invalidate = useThree((state) => state.invalidate);
  const [top] = useState(() => new Solids(grid));
  const loadedLayers = solids.lastLayer;

  useLayoutEffect(() => {
    for (const slab of view.top) top.stack(slab);
    return () => top.empty();
  }, [top, view]);

  useLayoutEffect(() => {
    solids.cut((view.top[0]?.firstLayer ?? 1) - 1, hidden);
    top.cut(view.exposedLayer, hidden);
    invalidate();
  }, [solids, loadedLayers, top, view, hidden, invalidate]);

  return (
    <group scale-z={layerMm}>
      <primitive object={solids} />
      <primitive object={top} />
      {view.frame && view.frame.findings.length > 0 && (
        <Patches findings={view.frame.findings} grid={grid} layer={view.exposedLayer} />
      )}
    </group>
  );
}

export interface Tag {
  text: string;
  kind: "part" | "caption" | "flag";
  at: Vector3;
}

/** Keeps the children of an HTML element over the points that they name. */
export function PinTags({ tags, holder }: { tags: Tag[]; holder: RefObject<HTMLElement | null> }): null {
  const invalidate = useThree((state) => state.invalidate);
  useEffect(() => invalidate(), [tags, invalidate]);
  useFrame(({ camera, size }) => {
    camera.updateMatrixWorld();
    tags.forEach(({ at }, index) => {
      const { x, y } = new Vector3().copy(at).project(camera);
      const style = (holder.current?.children[index] as HTMLElement | undefined)?.style;
      if (style)
        style.translate = `${Math.round(((1 + x) * size.width) / 2)}px ${Math.round(((1 - y) * size.height) / 2)}px`;
    });
  });
  return null;
}

/** Frames are drawn on demand, so nothing else would fill a context that the browser took and gave back. */
export function RedrawOnRestore(): null {
  const { gl, invalidate } = useThree();
  useEffect(() => {
    const redraw = (): void => invalidate();
    gl.domElement.addEventListener("webglcontextrestored", redraw);
    return () => gl.domElement.removeEventListener("webglcontextrestored", redraw);
  }, [gl, invalidate]);
  return null;
}
