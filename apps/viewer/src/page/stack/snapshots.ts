import {
  type Camera,
  FramebufferTexture,
  Mesh,
  PlaneGeometry,
  ShaderMaterial,
  Vector2,
  type WebGLRenderer,
} from "three";

/** Pictures of the canvas, each named by the highest layer that it shows. */
export class Snapshots {
  readonly #kept = new Map<number, FramebufferTexture>();
  readonly #screen = new Mesh(
    new PlaneGeometry(2, 2),
    new ShaderMaterial({
      depthTest: false,
      uniforms: { picture: { value: null } },
      vertexShader: "void main() { gl_Position = vec4(position, 1.0); }",
      fragmentShader: `
        uniform sampler2D picture;
        void main() { gl_FragColor = texelFetch(picture, ivec2(gl_FragCoord.xy), 0); }`,
    }),
  );

  has(layer: number): boolean {
    return this.#kept.has(layer);
  }

  /** Keeps what is on the canvas now, in place of another snapshot if one is named. */
  take(gl: WebGLRenderer, layer: number, replaced = NaN): void {
    const { x: width, y: height } = gl.getDrawingBufferSize(new Vector2());
    const texture = this.#kept.get(replaced) ?? new FramebufferTexture(width, height);
    gl.copyFramebufferToTexture(texture);
    this.#kept.delete(replaced);
    this.#kept.set(layer, texture);
  }

  /** Puts back the highest snapshot that shows nothing above a layer, and says which that was. */
  restore(gl: WebGLRenderer, camera: Camera, topLayer: number): number | undefined {
    const layer = Math.max(...[...this.#kept.keys()].filter((each) => each <= topLayer));
    if (!this.#kept.has(layer)) return undefined;
    this.#screen.material.uniforms.picture.value = this.#kept.get(layer);
    this.#screen.frustumCulled = false;
    gl.render(this.#screen, camera);
    return layer;
  }

  clear(): void {
    for (const texture of this.#kept.values()) texture.dispose();
    this.#kept.clear();
  }

  release(): void {
    this.clear();
    this.#screen.geometry.dispose();
    this.#screen.material.dispose();
  }
}
