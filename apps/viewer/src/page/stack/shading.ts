import { Color, ShaderMaterial } from "three";

/** A `ledge` is shaded like the wall under it, so that a slope reads as one surface and not as stairs. */
export type TopShading = "flat" | "ledge";

/** Lit at the vertices by lamps that turn with the camera, which is cheap enough for WebGL in software. */
export function litMaterial(colour: string, top: TopShading): ShaderMaterial {
  return new ShaderMaterial({
    clipping: true,
    uniforms: {
      colour: { value: new Color(colour).convertLinearToSRGB() },
      topLight: { value: top === "flat" ? 1 : 0.06 },
    },
    vertexShader: `
      uniform vec3 colour;
      uniform float topLight;
      // The outward direction of the nearest wall, and 1 on a top face.
      attribute vec4 facing;
      varying vec3 lit;
      #include <clipping_planes_pars_vertex>
      void main() {
        vec2 right = vec2(viewMatrix[0][0], viewMatrix[1][0]);
        vec2 toCamera = vec2(right.y, -right.x);
        float key = max(0.0, dot(facing.xy, 0.7 * toCamera - 0.7 * right));
        float fill = max(0.0, dot(facing.xy, right));
        float wall = 0.4 + 0.42 * key + 0.08 * fill;
        lit = colour * mix(wall, 1.0, topLight * facing.z);
        vec4 mvPosition = modelViewMatrix * vec4(position, 1.0);
        gl_Position = projectionMatrix * mvPosition;
        #include <clipping_planes_vertex>
      }`,
    fragmentShader: `
      varying vec3 lit;
      #include <clipping_planes_pars_fragment>
      void main() {
        #include <clipping_planes_fragment>
        gl_FragColor = vec4(lit, 1.0);
      }`,
  });
}
