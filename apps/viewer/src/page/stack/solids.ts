import type { Grid } from "@bedtwin/scene";
import { Box3, Group, Mesh, type ShaderMaterial } from "three";
import type { Material, Slab } from "../../server/api.ts";
import { entriesOf } from "../words.ts";
import { MATERIALS } from "./materials.ts";
import { prism } from "./prism.ts";
import { litMaterial, type Top } from "./shading.ts";

interface Column {
  material: Material;
  mesh: Mesh;
  firstLayer: number;
  lastLayer: number;
}

/** Slabs as meshes, in bed millimetres across and in layers upwards. Adding one never touches those below. */
export class Solids extends Group {
  /** The top of the highest slab. */
  lastLayer = 0;
  /** Holds the outlines of every slab. */
  readonly footprint = new Box3();
  readonly present = new Set<Material>();
  readonly #grid: Grid;
  readonly #columns: Column[] = [];
  readonly #highest = new Map<Material, { column: Column; outlines: string }>();
  readonly #paints = new Map<string, ShaderMaterial>();

  constructor(grid: Grid) {
    super();
    this.#grid = grid;
  }

  /** Where a slab's outlines are those of the one below, as in any upright wall, that mesh only grows taller. */
  stack({ firstLayer, lastLayer, shapes, covers }: Slab): void {
    this.lastLayer = lastLayer;
    for (const [material, polygons] of entriesOf(shapes)) {
      const outlines = JSON.stringify(polygons);
      const below = this.#highest.get(material);
      if (below?.outlines === outlines && below.column.lastLayer === firstLayer - 1) {
        below.column.lastLayer = lastLayer;
        continue;
      }
      if (below && covers.includes(material)) below.column.mesh.material = this.#paint(material, "ledge");
      const mesh = new Mesh(prism(polygons, this.#grid), this.#paint(material, "flat"));
      mesh.position.z = firstLayer - 1;
      // Drawn from the top down, a slab's covered face fails the depth test before it is shaded.
      mesh.renderOrder = -firstLayer;
      mesh.geometry.computeBoundingBox();
      this.footprint.union(mesh.geometry.boundingBox!);
      this.present.add(material);
      const column = { material, mesh, firstLayer, lastLayer };
      this.#columns.push(column);
      this.#highest.set(material, { column, outlines });
      this.add(mesh);
    }
  }

  /** Shows the layers up to and including one. */
  cut(layer: number, hidden: ReadonlySet<Material>): void {
    for (const { material, mesh, firstLayer, lastLayer } of this.#columns) {
      mesh.visible = firstLayer <= layer && !hidden.has(material);
      mesh.scale.z = Math.max(1, Math.min(layer, lastLayer) - firstLayer + 1);
    }
  }

  /** Drops every slab. The paints stay, so that their shader is compiled once. */
  empty(): void {
    for (const { mesh } of this.#columns.splice(0)) mesh.geometry.dispose();
    this.#highest.clear();
    this.clear();
    this.lastLayer = 0;
  }

  #paint(material: Material, top: Top): ShaderMaterial {
    const key = `${material} ${top}`;
    if (!this.#paints.has(key)) this.#paints.set(key, litMaterial(MATERIALS[material].colour, top));
    return this.#paints.get(key)!;
  }
}
