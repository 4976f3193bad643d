import { CholeskyDecomposition, Matrix } from "ml-matrix";

/** The normal equations of a weighted linear least-squares problem, gathered row by row. */
export class LinearFit {
  readonly #products: number[][];
  readonly #targets: number[];

  constructor(unknowns: number) {
    this.#targets = Array.from({ length: unknowns }, () => 0);
    this.#products = this.#targets.map(() => [...this.#targets]);
  }

  /** Adds the equation `row` · unknowns = `target`. Entries of the row beyond the unknowns are ignored. */
  add(row: ArrayLike<number>, target: number, weight = 1): void {
    for (let i = 0; i < this.#targets.length; i++) {
      const products = this.#products[i];
      for (let j = 0; j < products.length; j++) products[j] += weight * (row[i] * row[j]);
      this.#targets[i] += weight * row[i] * target;
    }
  }

  /** Adds a penalty that pulls one unknown towards 0 (ridge regularisation). */
  restrain(unknown: number, weight: number): void {
    this.#products[unknown][unknown] += weight;
  }

  /** Undefined if the system is singular. */
  solve(): number[] | undefined {
    return this.#solveFor(this.#targets);
  }

  /** The variance of `row` times the unknowns, where each weight was one over its target's variance. */
  varianceOf(row: number[]): number {
    return this.#solveFor(row)?.reduce((sum, value, at) => sum + value * row[at], 0) ?? Infinity;
  }

  #solveFor(targets: number[]): number[] | undefined {
    const factors = new CholeskyDecomposition(this.#products);
    return factors.isPositiveDefinite() ? factors.solve(Matrix.columnVector(targets)).to1DArray() : undefined;
  }
}

/** The slope of each of a function's results in each of its arguments, by forward differences. */
export function jacobian(results: (values: number[]) => number[], values: number[]): number[][] {
  const step = 1e-6;
  const here = results(values);
  const moved = values.map((value, at) => results(values.with(at, value + step)));
  return here.map((result, row) => moved.map((there) => (there[row] - result) / step));
}
