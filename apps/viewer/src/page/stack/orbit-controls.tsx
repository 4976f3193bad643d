import { useThree } from "@react-three/fiber";
import { type RefObject, useEffect, useEffectEvent, useRef } from "react";
import { Box3, MathUtils, type OrthographicCamera, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { ViewPose } from "../settings/settings.ts";
import { HOME } from "./footprint.ts";

const DISTANCE_MM = 3000;
const FILL = 0.9;

interface Props {
  /** Kept in view, unless there is a pose. */
  points: Vector3[];
  pose?: ViewPose;
  /** Holds the pose at the start of the present drag. */
  drag: RefObject<string | null>;
  onPose(pose: ViewPose): void;
}

/** Turns, pans and zooms the camera. */
export function Orbit({ points, pose, drag, onPose }: Props): null {
  const { camera, gl, size, invalidate } = useThree();
  const controls = useRef<OrbitControls>(null);
  const report = useEffectEvent(onPose);

  useEffect(() => {
    const orbit = new OrbitControls(camera, gl.domElement);
    Object.assign(orbit, { maxPolarAngle: Math.PI / 2, zoomToCursor: true, minZoom: 0.2, maxZoom: 300 });
    orbit.addEventListener("start", () => (drag.current = String(poseOf(orbit))));
    orbit.addEventListener("change", () => invalidate());
    orbit.addEventListener("end", () => {
      if (drag.current !== String(poseOf(orbit))) report(poseOf(orbit));
      drag.current = null;
      invalidate();
    });
    controls.current = orbit;
    return () => orbit.dispose();
  }, [camera, gl, invalidate, drag]);

  useEffect(() => {
    if (drag.current !== null) return;
    if (pose) take(controls.current!, pose);
    else fit(controls.current!, points, size);
    invalidate();
  }, [points, pose, size, invalidate, drag]);

  return null;
}

function poseOf(controls: OrbitControls): ViewPose {
  const [azimuth, tilt] = [controls.getAzimuthalAngle(), controls.getPolarAngle()].map(MathUtils.radToDeg);
  return [azimuth, tilt, (controls.object as OrthographicCamera).zoom, ...controls.target.toArray()];
}

function take(controls: OrbitControls, [azimuthDeg, tiltDeg, scale, ...target]: number[]): void {
  const camera = controls.object as OrthographicCamera;
  // Straight down, the camera would have no direction to call the front.
  const [azimuth, tilt] = [azimuthDeg, Math.max(tiltDeg, 0.01)].map(MathUtils.degToRad);
  const towards = new Vector3(
    Math.sin(tilt) * Math.sin(azimuth),
    -Math.sin(tilt) * Math.cos(azimuth),
    Math.cos(tilt),
  );
  camera.position.copy(controls.target.fromArray(target)).addScaledVector(towards, DISTANCE_MM);
  camera.zoom = scale;
  camera.updateProjectionMatrix();
  controls.update();
  camera.updateMatrixWorld();
}

function fit(
  controls: OrbitControls,
  points: Vector3[],
  { width, height }: { width: number; height: number },
): void {
  const home = [HOME.azimuthDeg, HOME.tiltDeg];
  take(controls, [...home, 1, ...points[0]]);
  const { matrixWorld, matrixWorldInverse } = controls.object;
  const seen = new Box3().setFromPoints(
    points.map((point) => point.clone().applyMatrix4(matrixWorldInverse)),
  );
  const size = seen.getSize(new Vector3());
  const centre = seen.getCenter(new Vector3()).applyMatrix4(matrixWorld);
  take(controls, [...home, FILL * Math.min(width / size.x, height / size.y), ...centre]);
}
