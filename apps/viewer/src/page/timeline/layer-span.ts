import { scaleLinear } from "d3-scale";

/** The heights that the timeline covers, in layers. Layer N lies between N − 1 and N. */
export interface LayerSpan {
  bottom: number;
  top: number;
}

export function percentAt(height: number, { bottom, top }: LayerSpan): string {
  return `${(100 * (height - bottom)) / (top - bottom)}%`;
}

/** For an SVG that is stretched over the track, with heights as x. */
export function viewBoxOf({ bottom, top }: LayerSpan): string {
  return `${bottom} 0 ${top - bottom} 1`;
}

/** Round layers, about eight. */
export function ticksOf({ bottom, top }: LayerSpan): number[] {
  return scaleLinear([bottom, top], [0, 1])
    .ticks(Math.min(8, top - bottom))
    .filter((layer) => layer > bottom);
}
