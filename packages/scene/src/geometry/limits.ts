import { InputError } from "../errors.ts";

export const GEOMETRY_LIMITS = {
  bytes: 2_000_000_000,
  "bytes once unpacked": 1_000_000_000,
  "files in its archive": 3000,
  "bytes in one XML tag or text": 10_000_000,
  "levels of XML": 32,
  "levels of components": 32,
  "placed objects": 100_000,
  "bytes of STEP": 200_000_000,
  bodies: 5000,
  beams: 10_000_000,
  triangles: 10_000_000,
  vertices: 30_000_000,
  "points of contours": 50_000_000,
  layers: 1_000_000,
};

/** Refuses a geometry file before it can use up the memory or take hours. */
export function checkLimit(what: keyof typeof GEOMETRY_LIMITS, count: number): void {
  if (count <= GEOMETRY_LIMITS[what]) return;
  throw new InputError(
    "model-too-large",
    `it has more than the limit of ${GEOMETRY_LIMITS[what].toLocaleString("en-US")} ${what}. Simplify it, or split it into several files.`,
  );
}
