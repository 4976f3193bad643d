import { layerHolding } from "../geometry/layered-solid.ts";
import { uniteBounds } from "../geometry/transform.ts";
import { countPixels, mapSpans, SUPPORT } from "../masks/spans.ts";
import type { Plan } from "../plan/plan.ts";
import { layerHeights, type Stack } from "./stack.ts";

/** The layers of a placed plate, in bed coordinates. Areas are those of the pixels that the machine melts. */
export function planStack(plan: Plan): Stack {
  const { grid } = plan;
  const heightsMm = layerHeights(0, plan.layerUm, plan.layerCount);
  return {
    boundsMm: uniteBounds(plan.parts.map((part) => part.boundsMm)),
    notes: plan.notes,
    heightsMm,
    firstLayer: 1,
    measure(zMm) {
      const index = layerHolding(heightsMm, 0, zMm);
      if (index === undefined) return { zMm, layer: null, areaMm2: 0 };
      const spans = plan.reference(index + 1);
      const supportPixels = countPixels(mapSpans(spans, (value) => value & SUPPORT));
      return {
        zMm,
        layer: index + 1,
        areaMm2: (countPixels(spans) - supportPixels) * grid.mmPerPx ** 2,
        supportAreaMm2: supportPixels > 0 ? supportPixels * grid.mmPerPx ** 2 : undefined,
      };
    },
    pictures: () => ({ grid, originMm: [0, 0], notes: [], reference: (layer) => plan.reference(layer) }),
  };
}
