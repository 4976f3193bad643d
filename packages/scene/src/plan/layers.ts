import { InputError } from "../errors.ts";
import type { Bounds, Section, Solid } from "../geometry/solid.ts";
import type { Spans } from "../masks/spans.ts";
import type { PlannedPart } from "./plan.ts";

/** Something to melt, layer by layer. Outside its range of layers it is empty. */
export interface Layered {
  firstLayer: number;
  lastLayer: number;
  spans(layer: number): Spans;
}

/** Parts that are on the bed, and their metal. Only a folder of references brings several at once. */
export interface Body extends Layered {
  /** How messages name it. */
  label: string;
  parts: PlannedPart[];
  boundsMm: Bounds;
}

/** Files hold rounded heights: a face meant for 10 mm can lie a little to either side. */
const HEIGHT_TOLERANCE_MM = 1e-4;

/** A layer holds the heights above the layer before it, up to and including its own. */
export function layerRangeOf([min, max]: Bounds, layerUm: number): [first: number, last: number] {
  const toLayers = (zMm: number): number => (zMm * 1000) / layerUm;
  return [
    Math.floor(toLayers(min[2] + HEIGHT_TOLERANCE_MM)) + 1,
    Math.ceil(toLayers(max[2] - HEIGHT_TOLERANCE_MM)),
  ];
}

/** The cut at a layer's top, or at the solid's own top where that lies within the layer. */
export function cutLayer(solid: Solid, layer: number, layerUm: number, pixelMm: number): Section {
  const [first, last] = layerRangeOf(solid.boundsMm, layerUm);
  if (layer < first || layer > last) return new Float64Array();
  return solid.section(
    Math.min((layer * layerUm) / 1000, solid.boundsMm[1][2]) - HEIGHT_TOLERANCE_MM,
    pixelMm,
  );
}

export function planError(label: string, problem: string): InputError {
  return new InputError("bad-plan", `${label} ${problem}`);
}

/** A length for a message: `12.3`, or `0.0123` when small. */
export function mm(length: number): string {
  return String(Number(Math.abs(length) < 1 ? length.toPrecision(2) : length.toFixed(1)));
}
