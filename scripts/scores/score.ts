/** One figure on real frames. */
export interface Score {
  measure: string;
  set: string;
  value: number;
  /** As it is printed, if that is more than its value. */
  figure?: string;
  target: number;
  /** For a count of mistakes, or the layer of a warning. */
  lessIsBetter?: boolean;
}

export function reaches({ value, lessIsBetter }: Score, limit: number): boolean {
  return lessIsBetter ? value <= limit : value >= limit;
}

export function outOf(count: number, total: number): string {
  return `${count} of ${total}`;
}

/** The share of some cases that passed. */
export function share(measure: string, set: string, passed: readonly boolean[], target: number): Score {
  const count = passed.filter(Boolean).length;
  return { measure, set, value: count / passed.length, figure: outOf(count, passed.length), target };
}
