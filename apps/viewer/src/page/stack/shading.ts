import { Color, ShaderMaterial } from "three";

/** Lit at the vertices by lamps that turn with the camera, which is cheap enough for WebGL in software. */
export function litMaterial(colour: string): ShaderMaterial {
  return new ShaderMaterial({
    uniforms: { colour: { value: new Color(colour).convertLinearToSRGB() } },
    vertexShader: `
      uniform vec3 colour;
      attribute vec4 facing;
      varying vec3 lit;
      void main() {
        vec3 right = vec3(viewMatrix[0][0], viewMatrix[1][0], 0.0);
        vec3 toCamera = vec3(right.y, -right.x, 0.0);
        float key = max(0.0, dot(facing.xyz, 0.7 * toCamera - 0.7 * right));
        float fill = max(0.0, dot(facing.xyz, right));
        float wall = 0.42 + 0.42 * key + 0.08 * fill;
        lit = colour * mix(wall, 1.0, facing.z);
        gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
      }`,
    fragmentShader: `
      varying vec3 lit;
      void main() { gl_FragColor = vec4(lit, 1.0); }`,
  });
}
