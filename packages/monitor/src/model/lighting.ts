import type { GreyImage } from "@bedtwin/scene";

/** The logarithm of each grey. The offset keeps noise in the darkest greys from swamping the rest. */
const LOG_GREY = Float32Array.from({ length: 256 }, (_, grey) => Math.log(grey + 2));

/** The lighting is fitted to this many samples a side. */
const SAMPLES = 24;

/**
 * Each round ignores samples further than this from the last fit, in log grey. Starting from the median and
 * closing in keeps the fit on the powder when parts cover much of the bed.
 */
const REACHES = [0.25, 0.2, 0.15, 0.12];

/** Holds back curvature, and keeps the equations solvable when few samples agree. */
const DAMPING = [0.01, 0.1, 0.1, 1, 1, 1];

/** The log grey of bare powder as weights of 1, x, y, x², xy and y², with x and y from -1 to 1 over the image. */
export type Lighting = Float64Array;

export function fitLighting({ width, height, data }: GreyImage): Lighting {
  const count = SAMPLES * SAMPLES;
  const levels = new Float64Array(count);
  const terms = new Float64Array(count * 6);
  for (let sample = 0; sample < count; sample++) {
    const across = ((sample % SAMPLES) + 0.5) / SAMPLES;
    const down = (Math.floor(sample / SAMPLES) + 0.5) / SAMPLES;
    const [column, row] = [Math.floor(across * width), Math.floor(down * height)];
    const right = column + 1 < width ? 1 : 0;
    const below = row + 1 < height ? width : 0;
    const at = row * width + column;
    const sum = data[at] + data[at + right] + data[at + below] + data[at + below + right];
    levels[sample] = LOG_GREY[(sum + 2) >> 2];
    const [x, y] = [2 * across - 1, 2 * down - 1];
    terms.set([1, x, y, x * x, x * y, y * y], sample * 6);
  }
  const median = levels.toSorted()[count >> 1];
  let fit: Lighting = new Float64Array(6);
  for (const reach of REACHES) {
    // Weighted least squares with Tukey's weights: six equations, each with its right-hand side last.
    const equations = new Float64Array(6 * 7);
    for (let sample = 0, at = 0; sample < count; sample++, at += 6) {
      const level = levels[sample] - median;
      let residual = level;
      for (let i = 0; i < 6; i++) residual -= fit[i] * terms[at + i];
      if (Math.abs(residual) >= reach) continue;
      const weight = (1 - (residual / reach) ** 2) ** 2;
      for (let i = 0; i < 6; i++) {
        const term = weight * terms[at + i];
        for (let j = 0; j < 6; j++) equations[i * 7 + j] += term * terms[at + j];
        equations[i * 7 + 6] += term * level;
      }
    }
    DAMPING.forEach((damping, i) => (equations[i * 7 + i] += damping));
    fit = solve(equations);
  }
  fit[0] += median;
  return fit;
}

/** Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting. */
function solve(equations: Float64Array): Float64Array {
  for (let pivot = 0; pivot < 6; pivot++) {
    for (let i = 0; i < 6; i++) {
      if (i === pivot) continue;
      const factor = equations[i * 7 + pivot] / equations[pivot * 7 + pivot];
      for (let j = pivot; j < 7; j++) equations[i * 7 + j] -= factor * equations[pivot * 7 + j];
    }
  }
  return Float64Array.from({ length: 6 }, (_, i) => equations[i * 7 + 6] / equations[i * 7 + i]);
}

/**
 * Writes what a network sees: the logarithm of each pixel over the lighting, so that powder is near 0 under any
 * lamp and exposure. Where `into` is wider or taller than the image, the image is mirrored at its edge.
 */
export function removeLighting(
  image: GreyImage,
  lighting: Lighting,
  into: Float32Array,
  stride: number,
): void {
  const { width, height, data } = image;
  const [level, perX, perY, perXx, perXy, perYy] = lighting;
  const stepX = 2 / width;
  const firstX = stepX / 2 - 1;
  const bend = 2 * perXx * stepX * stepX;
  for (let row = 0; row < height; row++) {
    const y = (2 * row + 1) / height - 1;
    const slope = perX + perXy * y;
    // A quadratic along the row, by forward differences.
    let light = level + (perY + perYy * y) * y + (slope + perXx * firstX) * firstX;
    let change = (slope + perXx * (2 * firstX + stepX)) * stepX;
    const from = row * width;
    const to = row * stride;
    for (let column = 0; column < width; column++) {
      into[to + column] = LOG_GREY[data[from + column]] - light;
      light += change;
      change += bend;
    }
    for (let column = width; column < stride; column++) {
      into[to + column] = into[to + Math.max(0, 2 * width - 1 - column)];
    }
  }
  for (let row = height; row * stride < into.length; row++) {
    const from = Math.max(0, 2 * height - 1 - row) * stride;
    into.copyWithin(row * stride, from, from + stride);
  }
}
