import type { Grid } from "../grid.ts";
import { subtractSpans, uniteSpans } from "../masks/combine.ts";
import { NOTHING, SUPPORT } from "../masks/spans.ts";
import { radians } from "../numbers.ts";
import { footprintOf } from "./bounds.ts";
import { SupportColumns } from "./support-columns.ts";
import type { Layered } from "./layers.ts";
import { overhangs } from "./overhang.ts";
import type { SolidBody } from "./solid-body.ts";

/**
 * Generates a part's supports in one sweep from its top to the plate. A column hangs under each pixel that needs
 * one, and ends on the first metal below it: the part's own, or one of its `neighbours`'.
 */
export function generateSupports(
  body: SolidBody,
  neighbours: Layered[],
  grid: Grid,
  layerUm: number,
): Layered {
  const { spec, baseLayer } = body;
  const slope = Math.tan(radians(spec.supportAngleDeg));
  const stepMm = body.riseMm / slope;
  const columns = new SupportColumns(footprintOf(body.boundsMm), grid);
  let above = body.cut(body.supportedUpTo);
  let metalAbove = NOTHING;
  for (let layer = body.supportedUpTo - 1; layer >= 1; layer--) {
    const here = body.cut(layer);
    if (here === above && !(columns.anyOpen && neighbours.length > 0)) continue;
    const metal = uniteSpans([here.spans, ...neighbours.map((neighbour) => neighbour.spans(layer))]);
    if (columns.anyOpen) columns.land(subtractSpans(metal, metalAbove), layer);
    const fresh = subtractSpans(above.spans, metal);
    // However steep its sides, a raised part stands on its lowest layer.
    columns.hang(
      layer < baseLayer ? fresh : overhangs(fresh, here.section, above.section, grid, stepMm),
      layer,
    );
    [above, metalAbove] = [here, metal];
  }
  // The steepest supported slope climbs this far across a pixel's diagonal.
  const climbMm = Math.SQRT2 * grid.mmPerPx * slope + body.riseMm;
  return columns.finish(spec.id + SUPPORT, baseLayer, (climbMm * 1000) / layerUm);
}
