import {
  type Box,
  type IsolatedPart,
  mapSpans,
  measureSpans,
  type Plan,
  type PlannedPart,
  type Point,
  radians,
  shiftSpans,
  type Spans,
  SUPPORT,
  uniteSpans,
} from "@bedtwin/scene";

/** So many layers are read to find the box round a part that has no solid. */
const SAMPLED_LAYERS = 48;

/** A part by itself: from its solid where it has one, and otherwise cut out of the plan's own layers. */
export function isolate(plan: Plan, part: PlannedPart): IsolatedPart {
  return plan.isolate?.(part.id) ?? cutOut(plan, part);
}

/** Where a point of a part's own frame lies on the bed. */
export function toBed({ originMm, rotateDeg }: IsolatedPart, [x, y]: Point): Point {
  const [cos, sin] = [Math.cos(radians(rotateDeg)), Math.sin(radians(rotateDeg))];
  return [originMm[0] + cos * x - sin * y, originMm[1] + sin * x + cos * y];
}

function cutOut(plan: Plan, { id, boundsMm }: PlannedPart): IsolatedPart {
  const { grid, layerUm } = plan;
  const { mmPerPx } = grid;
  const layerCount = Math.min(plan.layerCount, Math.round((1000 * boundsMm[1][2]) / layerUm));
  const own = (layer: number): Spans =>
    mapSpans(plan.reference(layer), (value) => ((value & ~SUPPORT) === id ? value : 0));
  const footprint = uniteSpans(
    Array.from({ length: SAMPLED_LAYERS }, (_, at) =>
      own(Math.ceil(((at + 1) / SAMPLED_LAYERS) * layerCount)),
    ),
  );
  const [min, max]: Box =
    footprint.length > 0
      ? measureSpans(footprint, grid).box
      : [
          [0, 0],
          [mmPerPx, mmPerPx],
        ];
  const [left, front, right, back] = [...min, ...max].map((mm) => Math.round(mm / mmPerPx));
  const box = { width: right - left, height: back - front, mmPerPx };
  const spans = (layer: number): Spans => shiftSpans(own(layer), box, -left, back - grid.height);
  return {
    sizeMm: [max[0] - min[0], max[1] - min[1], (layerCount * layerUm) / 1000],
    originMm: min,
    rotateDeg: 0,
    slice: () => ({ grid: box, layerUm, layerCount, spans }),
  };
}
