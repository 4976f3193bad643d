import type { GreyImage } from "@bedtwin/scene";
import { Matrix, solve } from "ml-matrix";
import { powderOnCrowdedBed } from "./crowded-bed.ts";

/** The logarithm of each grey. The offset keeps noise in the darkest greys from swamping the rest. */
const LOG_GREY = Float64Array.from({ length: 256 }, (_, grey) => Math.fround(Math.log(grey + 2)));

/** The lighting is fitted to this many samples a side. */
const SAMPLES = 24;

/** Each round of a fit ignores what lies further than this from the last round's, in log grey. */
const REACHES = { steps: [0.25, 0.1], levels: [0.15, 0.12] };

/** Keeps the equations solvable when few samples agree. */
const DAMPING = 1e-3;

/** The log grey of bare powder as weights of 1, x, y, x², xy and y², with x and y from -1 to 1 over the image. */
export type Lighting = Float64Array;

/** Seven numbers each: the six terms of a `Lighting`, and what their weighted sum should be. */
type Observations = Float64Array;

export function fitLighting(image: GreyImage): Lighting {
  // Steps across metal show its sheen and not the light, and a rim of powder gives only a level.
  const powder = powderOnCrowdedBed(image);
  if (powder !== undefined) return Float64Array.of(LOG_GREY[Math.round(powder)], 0, 0, 0, 0, 0);
  const levels = sample(image);
  // The shape comes first, from the steps between neighbours: however large a part is, only its edge disturbs those.
  const fit = refit(new Float64Array(6), stepsBetween(levels), REACHES.steps);
  const residuals = new Float64Array(SAMPLES ** 2).map((_, index) => residualOf(fit, levels, index * 7));
  fit[0] = residuals.sort()[residuals.length >> 1];
  return refit(fit, levels, REACHES.levels);
}

function sample({ width, height, data }: GreyImage): Observations {
  const levels = new Float64Array(SAMPLES ** 2 * 7);
  for (let index = 0; index < SAMPLES ** 2; index++) {
    const across = ((index % SAMPLES) + 0.5) / SAMPLES;
    const down = (Math.floor(index / SAMPLES) + 0.5) / SAMPLES;
    const column = Math.floor(across * width);
    const row = Math.floor(down * height);
    const right = column + 1 < width ? 1 : 0;
    const below = row + 1 < height ? width : 0;
    const at = row * width + column;
    const sum = data[at] + data[at + right] + data[at + below] + data[at + below + right];
    const x = 2 * across - 1;
    const y = 2 * down - 1;
    levels.set([1, x, y, x * x, x * y, y * y, LOG_GREY[(sum + 2) >> 2]], index * 7);
  }
  return levels;
}

function stepsBetween(levels: Observations): Observations {
  const steps = new Float64Array(2 * SAMPLES * (SAMPLES - 1) * 7);
  let to = 0;
  const step = (from: number, next: number): void => {
    for (let i = 0; i < 7; i++) steps[to++] = levels[next * 7 + i] - levels[from * 7 + i];
  };
  for (let index = 0; index < SAMPLES ** 2; index++) {
    if (index % SAMPLES > 0) step(index - 1, index);
    if (index >= SAMPLES) step(index - SAMPLES, index);
  }
  return steps;
}

function residualOf(fit: Lighting, observations: Observations, at: number): number {
  let residual = observations[at + 6];
  for (let i = 0; i < 6; i++) residual -= fit[i] * observations[at + i];
  return residual;
}

/** Rounds of least squares with Tukey's weights. */
function refit(start: Lighting, observations: Observations, reaches: number[]): Lighting {
  const fit = start.slice();
  for (const reach of reaches) {
    // Six equations for the change in the fit, each with its right-hand side last.
    const equations = new Float64Array(6 * 7);
    for (let at = 0; at < observations.length; at += 7) {
      const residual = residualOf(fit, observations, at);
      const nearness = 1 - (residual * residual) / (reach * reach);
      if (nearness <= 0) continue;
      for (let i = 0; i < 6; i++) {
        const term = nearness * nearness * observations[at + i];
        for (let j = i; j < 6; j++) equations[i * 7 + j] += term * observations[at + j];
        equations[i * 7 + 6] += term * residual;
      }
    }
    for (let i = 0; i < 6; i++) {
      equations[i * 7 + i] += DAMPING;
      for (let j = 0; j < i; j++) equations[i * 7 + j] = equations[j * 7 + i];
    }
    const matrix = Matrix.from1DArray(6, 7, equations);
    const changes = solve(matrix.subMatrix(0, 5, 0, 5), matrix.getColumnVector(6));
    for (let i = 0; i < 6; i++) fit[i] += changes.get(i, 0);
  }
  return fit;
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
  const { width, height } = image;
  const [level, perX, perY, perXx, perXy, perYy] = lighting;
  const stepX = 2 / width;
  const firstX = stepX / 2 - 1;
  const bend = 2 * perXx * stepX * stepX;
  for (let row = 0; row < height; row++) {
    const y = (2 * row + 1) / height - 1;
    const slope = perX + perXy * y;
    const light = level + (perY + perYy * y) * y + (slope + perXx * firstX) * firstX;
    const change = (slope + perXx * (2 * firstX + stepX)) * stepX;
    const to = row * stride;
    lightRow(image, row, into, to, light, change, bend);
    for (let column = width; column < stride; column++) {
      into[to + column] = into[to + Math.max(0, 2 * width - 1 - column)];
    }
  }
  for (let row = height; row * stride < into.length; row++) {
    const from = Math.max(0, 2 * height - 1 - row) * stride;
    into.copyWithin(row * stride, from, from + stride);
  }
}

/** A quadratic along the row, by forward differences. As a function of its own it runs a third faster. */
function lightRow(
  { width, data }: GreyImage,
  row: number,
  into: Float32Array,
  to: number,
  light: number,
  change: number,
  bend: number,
): void {
  const logs = LOG_GREY;
  const from = row * width;
  for (let column = 0; column < width; column++) {
    into[(to + column) | 0] = logs[data[(from + column) | 0]] - light;
    light += change;
    change += bend;
  }
}
