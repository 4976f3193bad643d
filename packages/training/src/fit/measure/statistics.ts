/** The middle half of some items, or all of three or fewer. */
export function middleHalf<T>(items: readonly T[], valueOf: (item: T) => number): T[] {
  const trim = Math.floor(items.length / 4);
  return items.toSorted((a, b) => valueOf(a) - valueOf(b)).slice(trim, items.length - trim);
}

/** The mean and variance of values that are too many to keep. Both are NaN of none. */
export class RunningStats {
  count = 0;
  #sum = 0;
  #squares = 0;

  static of(values: Iterable<number>): RunningStats {
    const stats = new RunningStats();
    for (const value of values) stats.add(value);
    return stats;
  }

  add(value: number): void {
    this.count++;
    this.#sum += value;
    this.#squares += value * value;
  }

  get mean(): number {
    return this.#sum / this.count;
  }

  get variance(): number {
    return Math.max(0, this.#squares / this.count - this.mean ** 2);
  }
}

/** At most `count` items, evenly spread and in order. */
export function thinOut<T>(items: readonly T[], count: number): T[] {
  const length = Math.min(count, items.length);
  return Array.from({ length }, (_, at) => items[Math.floor(((at + 0.5) * items.length) / length)]);
}
