import type { Grid } from "@bedtwin/scene";
import { Group, Mesh, type ShaderMaterial } from "three";
import type { LayerRange, StackMaterial, Polygon, Slab } from "../../server/api.ts";
import { MATERIALS } from "../materials.ts";
import { entriesOf } from "../words.ts";
import { Footprint } from "./footprint.ts";
import { prism } from "./prism.ts";
import { litMaterial, type TopShading } from "./shading.ts";

const FAULTS: StackMaterial[] = ["missing", "extra"];

export interface Extrusion extends LayerRange {
  material: StackMaterial;
  polygons: Polygon[];
  mesh: Mesh;
}

/** Slabs as meshes, in bed millimetres across and in layers upwards. Adding one never touches those below. */
export class Solids extends Group {
  /** The top of the highest slab, or where the first will stand. */
  lastLayer: number;
  readonly footprint = new Footprint();
  readonly present = new Set<StackMaterial>();
  readonly columns: Extrusion[] = [];
  readonly #grid: Grid;
  readonly #highest = new Map<StackMaterial, { column: Extrusion; outlines: string }>();
  readonly #paints = new Map<string, ShaderMaterial>();

  constructor(grid: Grid, aboveLayer = 0) {
    super();
    this.#grid = grid;
    this.lastLayer = aboveLayer;
  }

  /** Where a slab's outlines are those of the one below, as in any upright wall, that mesh only grows taller. */
  stack({ firstLayer, lastLayer, shapes, covers }: Slab): void {
    this.lastLayer = lastLayer;
    this.footprint.add(shapes, this.#grid);
    for (const [material, polygons] of entriesOf(shapes)) {
      const outlines = JSON.stringify(polygons);
      const below = this.#highest.get(material);
      if (below?.outlines === outlines && below.column.lastLayer === firstLayer - 1) {
        below.column.lastLayer = lastLayer;
        continue;
      }
      if (below && covers.includes(material)) below.column.mesh.material = this.#paint(material, "ledge");
      const mesh = new Mesh(prism(polygons, this.#grid), this.#paint(material, "flat"));
      // Drawn from the top down, a slab's covered face fails the depth test before it is shaded.
      mesh.renderOrder = -firstLayer;
      this.present.add(material);
      const column = { material, polygons, mesh, firstLayer, lastLayer };
      this.columns.push(column);
      this.#highest.set(material, { column, outlines });
    }
  }

  /**
   * Holds only the layers above one, up to and including another. Slabs that are together no more than
   * `mergedLayers` thick are drawn as the highest of them, unless they show a fault.
   */
  show(aboveLayer: number, topLayer: number, hidden: readonly string[], mergedLayers = 0): void {
    this.clear();
    const lowest = new Map<StackMaterial, Mesh>();
    for (const { material, mesh, firstLayer, lastLayer } of this.columns.toReversed()) {
      const [bottom, top] = [Math.max(aboveLayer, firstLayer - 1), Math.min(topLayer, lastLayer)];
      if (top <= bottom || hidden.includes(material)) continue;
      const above = lowest.get(material);
      const isMerged = above?.position.z === top && above.scale.z + top - bottom <= mergedLayers;
      const drawn = isMerged ? above : mesh;
      drawn.scale.z = top - bottom + (isMerged ? above.scale.z : 0);
      drawn.position.z = bottom;
      if (!isMerged) this.add(mesh);
      if (!FAULTS.includes(material)) lowest.set(material, drawn);
    }
  }

  /** Drops every slab. The paints stay, so that their shader is compiled once. */
  empty(): void {
    for (const { mesh } of this.columns.splice(0)) mesh.geometry.dispose();
    this.#highest.clear();
  }

  /** Frees what the graphics card holds, which is filled again if the slabs are drawn again. */
  release(): void {
    for (const { mesh } of this.columns) mesh.geometry.dispose();
    for (const paint of this.#paints.values()) paint.dispose();
  }

  #paint(material: StackMaterial, top: TopShading): ShaderMaterial {
    const key = `${material} ${top}`;
    if (!this.#paints.has(key)) this.#paints.set(key, litMaterial(MATERIALS[material].colour, top));
    return this.#paints.get(key)!;
  }
}
