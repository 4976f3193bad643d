import { useThree } from "@react-three/fiber";
import { useEffect, useRef } from "react";
import { type Box3, type OrthographicCamera, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

/** From the front, a little to the right and above. */
const HOME = new Vector3(0.36, -1, 0.72).setLength(3000);
const FILL = 0.97;

/** Turns, pans and zooms the camera. It keeps `box` in view until the user moves it, and again on each `reset`. */
export function Orbit({ box, reset }: { box: Box3; reset: object }): null {
  const { camera, gl, size, invalidate } = useThree();
  const controls = useRef<OrbitControls>(null);
  const isMoved = useRef(false);

  useEffect(() => {
    const orbit = new OrbitControls(camera, gl.domElement);
    Object.assign(orbit, { maxPolarAngle: Math.PI / 2, zoomToCursor: true, minZoom: 0.2, maxZoom: 300 });
    orbit.addEventListener("start", () => (isMoved.current = true));
    orbit.addEventListener("change", () => invalidate());
    controls.current = orbit;
    return () => orbit.dispose();
  }, [camera, gl, invalidate]);

  useEffect(() => {
    isMoved.current = false;
  }, [reset]);

  useEffect(() => {
    if (isMoved.current) return;
    fit(controls.current!, box, size);
    invalidate();
  }, [box, reset, size, invalidate]);

  return null;
}

function fit(controls: OrbitControls, box: Box3, size: { width: number; height: number }): void {
  const camera = controls.object as OrthographicCamera;
  camera.position.copy(box.getCenter(controls.target)).add(HOME);
  camera.lookAt(controls.target);
  camera.updateMatrixWorld();
  const seen = box.clone().applyMatrix4(camera.matrixWorldInverse).getSize(new Vector3());
  camera.zoom = FILL * Math.min(size.width / seen.x, size.height / seen.y);
  camera.updateProjectionMatrix();
  controls.update();
}
