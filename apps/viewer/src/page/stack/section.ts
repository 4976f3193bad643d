import type { Grid } from "@bedtwin/scene";
import { BufferGeometry, type Camera, Color, Float32BufferAttribute, Plane, Vector3 } from "three";
import type { Polygon } from "../../server/api.ts";
import { MATERIALS } from "../materials.ts";
import type { Extrusion } from "./solids.ts";

/** Between the light of a top and that of a wall, so that the section stands out from both. */
const SHADE = 0.72;

/** An upright plane, where one of the bed's coordinates has a value. */
export interface SideCut {
  axis: "x" | "y";
  mm: number;
}

/** The side that is nearer the camera is cut away, so that the section is always in sight. */
export function planeOf({ axis, mm }: SideCut, camera: Camera): Plane {
  const away = Math.sign(camera.getWorldDirection(new Vector3())[axis]) || 1;
  return new Plane(new Vector3().setComponent(axis === "x" ? 0 : 1, away), -away * mm);
}

/** The faces that a cut lays open, in bed millimetres across and in layers upwards. */
export function sectionOf(columns: Omit<Extrusion, "mesh">[], cut: SideCut, grid: Grid): BufferGeometry {
  const positions: number[] = [];
  const colours: number[] = [];
  for (const { material, polygons, firstLayer, lastLayer } of columns) {
    const { r, g, b } = new Color(MATERIALS[material].colour).multiplyScalar(SHADE);
    const ends = crossings(polygons, cut, grid);
    for (let at = 0; at < ends.length; at += 2) {
      for (const corner of [0, 1, 3, 0, 3, 2]) {
        const along = ends[at + (corner & 1)];
        positions.push(
          ...(cut.axis === "x" ? [cut.mm, along] : [along, cut.mm]),
          corner < 2 ? firstLayer - 1 : lastLayer,
        );
        colours.push(r, g, b);
      }
    }
  }
  return new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(positions, 3))
    .setAttribute("color", new Float32BufferAttribute(colours, 3));
}

/** Where along the cut it enters and leaves the outlines, in millimetres and in order. */
export function crossings(polygons: Polygon[], { axis, mm }: SideCut, { height, mmPerPx }: Grid): number[] {
  const [across, along, line] = axis === "x" ? [0, 1, mm / mmPerPx] : [1, 0, height - mm / mmPerPx];
  const ends: number[] = [];
  for (const ring of polygons.flat()) {
    for (let at = 0, before = ring.length - 2; at < ring.length; before = at, at += 2) {
      const [from, to] = [ring[before + across], ring[at + across]];
      if (from > line === to > line) continue;
      const px =
        ring[before + along] + ((ring[at + along] - ring[before + along]) * (line - from)) / (to - from);
      ends.push((axis === "x" ? height - px : px) * mmPerPx);
    }
  }
  return ends.sort((a, b) => a - b);
}
