import { ROW, type Shading } from "./shading.ts";

const { slopes } = ROW;

/** Finds the change in brightness as a run leans to or from the light. Grains glint more than they shade. */
export function findSlopes(shading: Shading, row: number, start: number, end: number): void {
  const { heightUm, grid } = shading.surface;
  const leanX = +shading.leanX;
  const leanY = +shading.leanY;
  const last = grid.width - 1;
  const first = row * grid.width;
  const above = row > 0 ? first - grid.width : first;
  const below = row < grid.height - 1 ? first + grid.width : first;
  let left = heightUm[first + Math.max(0, start - 1)];
  let here = heightUm[first + start];
  for (let column = start | 0; column < end; column++) {
    const right = heightUm[first + (column < last ? column + 1 : last)];
    const lean = (left - right) * leanX + (heightUm[above + column] - heightUm[below + column]) * leanY;
    const steepness = Math.abs(lean);
    slopes[column] = (1.15 * lean + 0.35 * steepness) / (1 + 5 * steepness);
    left = here;
    here = right;
  }
}
