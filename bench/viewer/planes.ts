// The viewer's peer, which runs in a page: one textured plane for each layer.
import {
  DataTexture,
  Mesh,
  OrthographicCamera,
  PlaneGeometry,
  RedFormat,
  Scene,
  ShaderMaterial,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

export interface Planes {
  width: number;
  height: number;
  /** Screen pixels to the millimetre. */
  zoom: number;
  mmPerPx: number;
  layerMm: number;
  /** For each layer, its runs of metal as row, first column, end column and value. */
  layers: number[][];
}

/**
 * Each plane is cropped to its layer's metal, with one byte a pixel at half the grid's resolution. They are unlit
 * and opaque, and drawn from the top down, so that the depth test spares what is covered.
 */
export function drawPlanes({ width, height, zoom, mmPerPx, layerMm, layers }: Planes): void {
  const renderer = new WebGLRenderer({ antialias: true });
  renderer.setSize(width, height);
  document.body.append(renderer.domElement);
  const [scene, square] = [new Scene(), new PlaneGeometry().translate(0.5, -0.5, 0)];
  const material = new ShaderMaterial({
    uniforms: { mask: { value: null } },
    vertexShader: `varying vec2 at;
      void main() { at = vec2(uv.x, 1.0 - uv.y); gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }`,
    fragmentShader: `uniform sampler2D mask; varying vec2 at;
      void main() { if (texture2D(mask, at).r < 0.5) discard; gl_FragColor = vec4(0.8, 0.8, 0.8, 1.0); }`,
  });
  layers.forEach((spans, layer) => {
    if (spans.length === 0) return;
    const field = (offset: number): number[] =>
      spans.filter((_, at) => at % 4 === offset).map((px) => px >> 1);
    const [rows, starts, ends] = [field(0), field(1), field(2)];
    const [left, top] = [Math.min(...starts), rows[0]];
    const [across, down] = [Math.max(...ends) + 1 - left, rows.at(-1)! + 1 - top];
    const pixels = new Uint8Array(across * down);
    rows.forEach((row, at) =>
      pixels.fill(255, (row - top) * across + starts[at] - left, (row - top) * across + ends[at] - left + 1),
    );
    const plane = new Mesh(square, material.clone());
    plane.material.uniforms.mask.value = Object.assign(new DataTexture(pixels, across, down, RedFormat), {
      needsUpdate: true,
    });
    plane.position.set(2 * left * mmPerPx, -2 * top * mmPerPx, layer * layerMm);
    plane.scale.set(2 * across * mmPerPx, 2 * down * mmPerPx, 1);
    plane.renderOrder = -layer;
    scene.add(plane);
  });
  const camera = new OrthographicCamera(-width / 2, width / 2, height / 2, -height / 2, 0, 6000);
  camera.up.set(0, 0, 1);
  camera.zoom = zoom;
  camera.updateProjectionMatrix();
  const controls = new OrbitControls(camera, renderer.domElement);
  controls.target.set(125, -150, (layers.length * layerMm) / 2);
  camera.position.copy(controls.target).add(new Vector3(860, -2364, 1634));
  // As the viewer does, it draws in the animation frame that follows a move.
  controls.addEventListener("change", () => requestAnimationFrame(() => renderer.render(scene, camera)));
  controls.update();
}
