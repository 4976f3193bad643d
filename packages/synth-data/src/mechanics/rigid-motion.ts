import type { VoxelMesh } from "./solver/mesh.ts";

/** Takes from each separate body the shift and the small turn that fit its displacement best, by mass. */
export function removeRigidMotion(mesh: VoxelMesh, mass: Float64Array, displacement: Float64Array): void {
  const isSeen = new Uint8Array(mesh.elementCount);
  const weights = new Float64Array(mesh.nodeCount);
  const isDone = new Uint8Array(mesh.nodeCount);
  for (let first = 0; first < mesh.elementCount; first++) {
    if (isSeen[first] || mass[first] === 0) continue;
    const nodes: number[] = [];
    mesh.flood(first, (element) => {
      if (isSeen[element] || mass[element] === 0) return false;
      isSeen[element] = 1;
      for (let corner = 0; corner < 8; corner++) {
        const node = mesh.nodeOf(element, corner);
        if (!isDone[node]) nodes.push(node);
        isDone[node] = 1;
        weights[node] += mass[element];
      }
      return true;
    });
    removeFromBody(nodes, weights, mesh.positions, displacement);
  }
}

/** Gram–Schmidt on the body's six rigid motions. */
function removeFromBody(
  nodes: number[],
  weights: Float64Array,
  positions: Uint16Array,
  displacement: Float64Array,
): void {
  const vector = (value: (at: number, axis: number) => number): Float64Array =>
    new Float64Array(3 * nodes.length).map((_, index) => value(3 * nodes[Math.floor(index / 3)], index % 3));
  const mass = vector((at) => weights[at / 3]);
  const dot = (a: Float64Array, b: Float64Array): number => {
    let sum = 0;
    for (let at = 0; at < a.length; at++) sum += mass[at] * a[at] * b[at];
    return sum;
  };
  const own = vector((at, axis) => displacement[at + axis]);
  const motions = [0, 1, 2].flatMap((along) => [
    vector((_, axis) => Number(axis === along)),
    vector((at, axis) =>
      axis === along ? 0 : (axis === (along + 1) % 3 ? -1 : 1) * positions[at + 3 - along - axis],
    ),
  ]);
  for (const [index, motion] of motions.entries()) {
    const size = dot(motion, motion);
    if (size < 1e-9) continue;
    for (const other of [...motions.slice(index + 1), own]) {
      const share = dot(motion, other) / size;
      for (let at = 0; at < other.length; at++) other[at] -= share * motion[at];
    }
  }
  for (const [index, node] of nodes.entries())
    displacement.set(own.subarray(3 * index, 3 * index + 3), 3 * node);
}
