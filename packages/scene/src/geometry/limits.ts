import { InputError } from "../errors.ts";

const LIMITS = {
  bytes: 1_000_000_000,
  "bytes once unpacked": 500_000_000,
  triangles: 10_000_000,
  vertices: 30_000_000,
  "placed objects": 100_000,
  "levels of components": 32,
};

/** Refuses a geometry file before it can use up the memory or take hours. */
export function checkLimit(what: keyof typeof LIMITS, count: number): void {
  if (count <= LIMITS[what]) return;
  throw new InputError(
    "model-too-large",
    `it has more than the limit of ${LIMITS[what].toLocaleString("en-US")} ${what}. Simplify it, or split it into several files.`,
  );
}
