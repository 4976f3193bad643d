/** The heights that the timeline covers, in layers. Layer N lies between N − 1 and N. */
export interface Span {
  bottom: number;
  top: number;
}

export function percentAt(height: number, { bottom, top }: Span): string {
  return `${(100 * (height - bottom)) / (top - bottom)}%`;
}

/** For an SVG that is stretched over the track, with heights as x. */
export function viewBoxOf({ bottom, top }: Span): string {
  return `${bottom} 0 ${top - bottom} 1`;
}

/** Round layers, at most ten. */
export function ticksOf({ bottom, top }: Span): number[] {
  const rough = Math.max(1, (top - bottom) / 10);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough)!;
  const first = Math.floor(bottom / step) + 1;
  return Array.from({ length: Math.floor(top / step) - first + 1 }, (_, at) => (first + at) * step);
}
