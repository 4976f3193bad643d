import seedrandom from "seedrandom";

/** A stream of random numbers that depends on its key alone, so no other draw can disturb it. */
export class Random {
  /** Uniform in [0, 1). */
  readonly next: () => number;

  /** The key is the seed, then what the numbers are for, then whatever else sets them apart, such as the layer. */
  constructor(seed: number, purpose: string, ...rest: (string | number)[]) {
    this.next = seedrandom.alea([seed, purpose, ...rest].join("/"));
  }

  between(low: number, high: number): number {
    return low + (high - low) * this.next();
  }

  /** Each factor of two between the bounds is as likely as any other. */
  logBetween(low: number, high: number): number {
    return low * (high / low) ** this.next();
  }

  /** Both ends included. */
  integer(low: number, high: number): number {
    return Math.floor(this.between(low, high + 1));
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.integer(0, choices.length - 1)];
  }

  /** The same items in any order. */
  shuffled<T>(items: Iterable<T>): T[] {
    return Array.from(items, (item) => ({ item, rank: this.next() }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ item }) => item);
  }

  /** Gaussian, with mean 0 and standard deviation 1. */
  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.next())) * Math.cos(2 * Math.PI * this.next());
  }
}
