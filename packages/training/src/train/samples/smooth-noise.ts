import type { Random } from "@bedtwin/synth-data";

/** A lattice of noise repeats after this many points, a power of two. */
const SIDE = 32;

/** Values from -1 to 1 on a lattice of this spacing and of any direction, joined smoothly. */
export function smoothNoise(random: Random, spacingPx: number): (x: number, y: number) => number {
  const values = new Float32Array(SIDE * SIDE).map(() => random.between(-1, 1));
  const turn = random.between(0, Math.PI);
  const [cos, sin] = [Math.cos(turn) / spacingPx, Math.sin(turn) / spacingPx];
  const at = (column: number, row: number): number =>
    values[(row & (SIDE - 1)) * SIDE + (column & (SIDE - 1))];
  const eased = (share: number): number => share * share * (3 - 2 * share);
  return (x, y) => {
    const [across, down] = [x * cos + y * sin, y * cos - x * sin];
    const [column, row] = [Math.floor(across), Math.floor(down)];
    const right = eased(across - column);
    const above = at(column, row) + (at(column + 1, row) - at(column, row)) * right;
    const below = at(column, row + 1) + (at(column + 1, row + 1) - at(column, row + 1)) * right;
    return above + (below - above) * eased(down - row);
  };
}
