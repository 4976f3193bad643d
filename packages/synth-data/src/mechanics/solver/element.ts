// The eight-node brick with incompatible modes (Wilson and Taylor; C3D8I in CalculiX), for a unit cube whose Young's
// modulus is 1. Unlike the plain brick, it bends as a beam does even where a wall is one voxel thick.
//
// Sums and differences of the corners give the coefficients of x, y, z, xy, yz, xz and xyz in the displacement. In those
// terms the stiffness is nearly diagonal, which takes a sixth of the arithmetic of the 24 × 24 matrix.
import type { Range } from "./mesh.ts";

/** Lamé's constants. */
function lame(poisson: number): [lambda: number, shear: number] {
  return [poisson / ((1 + poisson) * (1 - 2 * poisson)), 0.5 / (1 + poisson)];
}

/**
 * Adds to `forces` what it takes to hold a range of elements at a displacement. Both have x, y and z by node.
 * Most of a solve is spent here, and it is one function because V8 would not inline its pieces.
 */
export function addElasticForces(
  corners: Int32Array,
  stiffness: Float64Array,
  [first, end]: Range,
  poisson: number,
  displacement: Float64Array,
  forces: Float64Array,
): void {
  const [lambda, shear] = lame(poisson);
  const bending = 1 / (3 * (1 - poisson * poisson));
  const hourglass = (lambda + 4 * shear) / 9;
  // The seven terms of each of the displacement's components u, v and w.
  const t = new Float64Array(21);
  const X = 0,
    Y = 3,
    Z = 6,
    XY = 9,
    YZ = 12,
    XZ = 15,
    XYZ = 18;
  const U = 0,
    V = 1,
    W = 2;
  for (let element = first | 0; element < end; element++) {
    const scale = stiffness[element] / 16;
    if (scale === 0) continue;
    const a = 3 * corners[4 * element];
    const b = 3 * corners[4 * element + 1];
    const c = 3 * corners[4 * element + 2];
    const d = 3 * corners[4 * element + 3];
    for (let axis = 0; axis < 3; axis++) {
      const a0 = displacement[a + axis],
        a1 = displacement[a + axis + 3];
      const b0 = displacement[b + axis],
        b1 = displacement[b + axis + 3];
      const c0 = displacement[c + axis],
        c1 = displacement[c + axis + 3];
      const d0 = displacement[d + axis],
        d1 = displacement[d + axis + 3];
      const lowX = b1 - b0 + (a1 - a0),
        highX = d1 - d0 + (c1 - c0);
      const lowY = b1 + b0 - (a1 + a0),
        highY = d1 + d0 - (c1 + c0);
      const lowXY = b1 - b0 - (a1 - a0),
        highXY = d1 - d0 - (c1 - c0);
      t[X + axis] = highX + lowX;
      t[Y + axis] = highY + lowY;
      t[Z + axis] = d1 + d0 + (c1 + c0) - (b1 + b0 + (a1 + a0));
      t[XY + axis] = highXY + lowXY;
      t[YZ + axis] = highY - lowY;
      t[XZ + axis] = highX - lowX;
      t[XYZ + axis] = hourglass * scale * (highXY - lowXY);
    }

    // Uniform strain.
    const g = shear * scale;
    const pressure = lambda * scale * (t[U + X] + t[V + Y] + t[W + Z]);
    t[U + X] = pressure + 2 * g * t[U + X];
    t[V + Y] = pressure + 2 * g * t[V + Y];
    t[W + Z] = pressure + 2 * g * t[W + Z];
    t[U + Y] = t[V + X] = g * (t[U + Y] + t[V + X]);
    t[V + Z] = t[W + Y] = g * (t[V + Z] + t[W + Y]);
    t[U + Z] = t[W + X] = g * (t[U + Z] + t[W + X]);
    // Bending about each of the three middle planes, in plane stress.
    const plate = bending * scale;
    const vXY = t[V + XY],
      uXY = t[U + XY],
      uXZ = t[U + XZ];
    t[V + XY] = plate * (vXY + poisson * t[W + XZ]);
    t[W + XZ] = plate * (t[W + XZ] + poisson * vXY);
    t[U + XY] = plate * (uXY + poisson * t[W + YZ]);
    t[W + YZ] = plate * (t[W + YZ] + poisson * uXY);
    t[U + XZ] = plate * (uXZ + poisson * t[V + YZ]);
    t[V + YZ] = plate * (t[V + YZ] + poisson * uXZ);
    // Twisting.
    const twist = t[U + YZ] + t[V + XZ] + t[W + XY];
    t[U + YZ] = (g / 3) * (twist + t[U + YZ]);
    t[V + XZ] = (g / 3) * (twist + t[V + XZ]);
    t[W + XY] = (g / 3) * (twist + t[W + XY]);

    for (let axis = 0; axis < 3; axis++) {
      const z = t[Z + axis];
      const lowX = t[X + axis] - t[XZ + axis],
        highX = t[X + axis] + t[XZ + axis];
      const lowY = t[Y + axis] - t[YZ + axis],
        highY = t[Y + axis] + t[YZ + axis];
      const lowXY = t[XY + axis] - t[XYZ + axis],
        highXY = t[XY + axis] + t[XYZ + axis];
      forces[a + axis] += -z - lowY - (lowX - lowXY);
      forces[a + axis + 3] += -z - lowY + (lowX - lowXY);
      forces[b + axis] += lowY - z - (lowX + lowXY);
      forces[b + axis + 3] += lowY - z + (lowX + lowXY);
      forces[c + axis] += z - highY - (highX - highXY);
      forces[c + axis + 3] += z - highY + (highX - highXY);
      forces[d + axis] += z + highY - (highX + highXY);
      forces[d + axis + 3] += z + highY + (highX + highXY);
    }
  }
}

/** The 24 × 24 matrix, by corner and then axis. */
export function elementMatrix(poisson: number): Float64Array {
  const matrix = new Float64Array(24 * 24);
  for (let column = 0; column < 24; column++) {
    const unit = new Float64Array(24).fill(1, column, column + 1);
    addElasticForces(
      Int32Array.of(0, 2, 4, 6),
      Float64Array.of(1),
      [0, 1],
      poisson,
      unit,
      matrix.subarray(24 * column),
    );
  }
  return matrix;
}

/** The stiffest mode of an element, a swelling, as a multiple of the matrix's diagonal. No mesh has a stiffer one. */
export function stiffestMode(poisson: number): number {
  return 0.5 / (1 - 2 * poisson) / elementMatrix(poisson)[0];
}

/** The outward force along x, y and z on each corner of an element that shrinks by a unit strain in x and y. */
export function shrinkForces(poisson: number): number[] {
  const [lambda, shear] = lame(poisson);
  return [-(lambda + shear) / 2, -(lambda + shear) / 2, -lambda / 2];
}
