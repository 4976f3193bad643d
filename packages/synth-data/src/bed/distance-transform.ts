import type { Size } from "@bedtwin/scene";

/** For each pixel, how many pixels away the nearest one lies at which `mask` is 0. */
export function distanceTransform(mask: Uint8Array, { width, height }: Size): Float32Array {
  const far = width + height;
  const distances = new Float32Array(mask.length);
  for (let at = 0; at < mask.length; at++) {
    if (mask[at] !== 0) distances[at] = at < width ? far : distances[at - width] + 1;
  }
  for (let at = mask.length - width - 1; at >= 0; at--) {
    if (distances[at] > distances[at + width] + 1) distances[at] = distances[at + width] + 1;
  }
  // Felzenszwalb and Huttenlocher: along a row, the squared distance is the lower envelope of one parabola a column.
  const squares = new Float64Array(width);
  const apexes = new Int32Array(width);
  const starts = new Float64Array(width);
  for (let first = 0; first < mask.length; first += width) {
    let top = -1;
    for (let column = 0; column < width; column++) {
      squares[column] = distances[first + column] ** 2;
      let start = -Infinity;
      for (; top >= 0; top--) {
        const apex = apexes[top];
        start = (squares[column] - squares[apex] + column * column - apex * apex) / (2 * (column - apex));
        if (start > starts[top]) break;
      }
      apexes[++top] = column;
      starts[top] = start;
    }
    for (let column = width - 1; column >= 0; column--) {
      while (starts[top] > column) top--;
      distances[first + column] = Math.sqrt(squares[apexes[top]] + (column - apexes[top]) ** 2);
    }
  }
  return distances;
}
