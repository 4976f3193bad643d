const LINE_PX = 18;

/** A line of text on the screen, by its middle and half its width. */
export interface Placed {
  x: number;
  y: number;
  halfPx: number;
}

/** The labels that can be read together. The earlier of two that overlap stays. */
export function keepApart<T extends Placed>(labels: T[]): T[] {
  const kept: T[] = [];
  for (const label of labels) {
    const covers = ({ x, y, halfPx }: Placed): boolean =>
      Math.abs(x - label.x) < halfPx + label.halfPx && Math.abs(y - label.y) < LINE_PX;
    if (!kept.some(covers)) kept.push(label);
  }
  return kept;
}
