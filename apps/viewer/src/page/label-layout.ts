const LINE_PX = 19;
const MAX_LINES_MOVED = 3;

/** A line of text on the screen, by its middle and half its width. */
export interface LabelBox {
  x: number;
  y: number;
  halfPx: number;
  /** Which way it may move to make room: up is -1. */
  gives?: -1 | 1;
}

/** How far down each label must move to cover no earlier one, or undefined where it has no room. */
export function layOutLabels(labels: LabelBox[]): (number | undefined)[] {
  const kept: LabelBox[] = [];
  return labels.map(({ x, y, halfPx, gives = 0 }) => {
    const isFree = (shiftPx: number): boolean =>
      kept.every(
        (other) =>
          Math.abs(other.x - x) >= other.halfPx + halfPx || Math.abs(other.y - y - shiftPx) >= LINE_PX,
      );
    const shiftPx = Array.from({ length: MAX_LINES_MOVED + 1 }, (_, lines) => gives * lines * LINE_PX).find(
      isFree,
    );
    if (shiftPx !== undefined) kept.push({ x, y: y + shiftPx, halfPx });
    return shiftPx;
  });
}
