/** One line of the table. */
export interface Score {
  /** Names the synthetic figure that stands beside it. */
  measure: string;
  set: string;
  figure: string;
  target?: { text: string; met: boolean };
  /** Set when the figure has fallen below what the shipped model is known to reach. */
  regressed?: boolean;
}

export function shows({ defects }: { defects: readonly { kind: string }[] }, kind: string): boolean {
  return defects.some((defect) => defect.kind === kind);
}

export function outOf(count: number, total: number): string {
  return `${count} of ${total}`;
}

/** A score that at least `least` of some frames must pass. */
export function share(measure: string, set: string, passed: readonly boolean[], least: number): Score {
  const count = passed.filter(Boolean).length;
  const met = passed.length > 0 && count >= least * passed.length;
  const text = least === 1 ? "all" : `${100 * least}%`;
  return { measure, set, figure: outOf(count, passed.length), target: { text, met }, regressed: !met };
}
