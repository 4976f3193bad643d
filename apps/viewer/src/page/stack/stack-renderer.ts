import { type OrthographicCamera, type Object3D, Vector2, type WebGLRenderer } from "three";
import { planeOf, type SideCut } from "./section.ts";
import { Snapshots } from "./snapshots.ts";
import type { Solids } from "./solids.ts";

/** A whole stack has this many, or fewer on a canvas so large that they would fill the graphics card. */
const SNAPSHOTS = { most: 10, pixels: 15e6 };
/** Each step of a drag draws the whole stack, at a cost that follows its triangles, so thinner slabs are merged then. */
const DRAGGED_SLAB_PX = 6;
const SEAM = { px: 2, mostSlabs: 24 };

export interface StackScene {
  plate: Object3D;
  solids: Solids;
  layersPerSlab: number;
  /** The highest layer to take from `solids`. */
  wholeLayer: number;
  /** Stands on that layer. */
  top: Solids;
  hidden: readonly string[];
  cut?: SideCut;
  /** The layer that the plate's top is level with, and how tall a layer is drawn. */
  baseLayer: number;
  layerMm: number;
  /** The highest that the stack is to reach. */
  topLayer: number;
  /** The pointer is holding the camera. */
  isDragged: boolean;
}

/**
 * Draws the stack. The camera never goes under the plate, so a slab can hide only those below it, and a picture
 * of the lower slabs can stand for them for as long as the camera is still. A move of the cursor, or a new live
 * layer, therefore costs the same however tall the stack is.
 */
export class StackRenderer {
  readonly #snapshots = new Snapshots();
  /** All that the snapshots depend on. */
  #setting = "";
  /** The one snapshot that follows the cursor. */
  #latest?: number;
  #lastLayer = 0;

  /** Returns false if the view has just changed. Painting it once more then takes the snapshots. */
  paint(gl: WebGLRenderer, camera: OrthographicCamera, stack: StackScene): boolean {
    const { solids, top, layersPerSlab, hidden, cut, baseLayer, topLayer, layerMm } = stack;
    const size = gl.getDrawingBufferSize(new Vector2());
    const count = Math.min(SNAPSHOTS.most, SNAPSHOTS.pixels / (size.x * size.y));
    const step = Math.max(1, Math.ceil((topLayer - baseLayer) / layersPerSlab / count)) * layersPerSlab;
    const setting = JSON.stringify([
      [camera.matrixWorld, camera.projectionMatrix, size],
      [solids.id, hidden, cut, baseLayer, layerMm, step],
    ]);
    const isStill = setting === this.#setting;
    if (!isStill) this.forget();
    this.#setting = setting;

    const first = Math.floor(baseLayer / step + 1) * step;
    for (let layer = first; isStill && layer <= solids.lastLayer; layer += step) {
      if (this.#snapshots.has(layer)) continue;
      this.#paintUpTo(layer, gl, camera, stack);
      this.#snapshots.take(gl, layer);
    }
    const layer = Math.min(stack.wholeLayer, solids.lastLayer);
    const mergedPx = stack.isDragged && !isStill ? DRAGGED_SLAB_PX : 0;
    this.#paintUpTo(layer, gl, camera, stack, mergedPx / (camera.zoom * layerMm));
    // After a jump, the next is as likely to land anywhere.
    const isStep = Math.abs(layer - this.#lastLayer) <= layersPerSlab;
    this.#lastLayer = layer;
    if (isStill && isStep && !this.#snapshots.has(layer)) {
      this.#snapshots.take(gl, layer, this.#latest);
      this.#latest = layer;
    }
    draw(top, [0, Infinity], gl, camera, stack);
    return isStill;
  }

  forget(): void {
    this.#snapshots.clear();
    [this.#setting, this.#latest] = ["", undefined];
  }

  release(): void {
    this.forget();
    this.#snapshots.release();
  }

  #paintUpTo(
    layer: number,
    gl: WebGLRenderer,
    camera: OrthographicCamera,
    stack: StackScene,
    mergedLayers = 0,
  ): void {
    gl.clear();
    const restored = this.#snapshots.restore(gl, camera, layer);
    if (restored === undefined) gl.render(stack.plate, camera);
    // A snapshot's highest layers are drawn again, or the smoothed edge of their top would show as a seam.
    const slabPx = camera.zoom * stack.layerMm * stack.layersPerSlab;
    const again = Math.min(Math.ceil(SEAM.px / slabPx), SEAM.mostSlabs) * stack.layersPerSlab;
    draw(stack.solids, [(restored ?? 0) - again, layer], gl, camera, stack, mergedLayers);
  }
}

function draw(
  solids: Solids,
  [aboveLayer, topLayer]: number[],
  gl: WebGLRenderer,
  camera: OrthographicCamera,
  stack: StackScene,
  mergedLayers = 0,
): void {
  const { hidden, cut, baseLayer, layerMm } = stack;
  solids.show(aboveLayer, topLayer, hidden, mergedLayers);
  solids.position.z = -baseLayer * layerMm;
  solids.scale.z = layerMm;
  gl.clippingPlanes = cut ? [planeOf(cut, camera)] : [];
  gl.render(solids, camera);
  gl.clippingPlanes = [];
}
