import { PHASES } from "@bedtwin/scene";
import { z } from "zod";
import { hiddenBy } from "../camera/recoater.ts";
import { defineFault, faultLayersOf, placeOn, positionMm, sizeMm, timingFields } from "./fault.ts";

/** The camera fires while the recoater is over the bed, which hides a band across the stroke. */
export const recoaterInView = defineFault({
  schema: z.strictObject({
    kind: z.literal("recoater-in-view"),
    ...timingFields,
    atMm: positionMm.optional().describe("Where the recoater's middle is, along the stroke"),
    widthMm: sizeMm.optional().describe("How much of the stroke it hides"),
    phase: z.enum(PHASES).optional().describe("The one phase that shows it; without it, both"),
  }),
  usualLayers: 2,
  create(spec, context) {
    const { lanes, draw } = context;
    const along = placeOn(lanes.alongX ? 0 : 1, spec.atMm, context, "atMm");
    const widthMm = spec.widthMm ?? draw("widthMm").between(25, 50);
    const steps = Math.max(1, Math.round(widthMm / lanes.grid.mmPerPx));
    const middle = lanes.locate([along, along]).step;
    const firstStep = Math.min(lanes.steps - 1, Math.round(middle - steps / 2));
    const obstruction = { lanes, firstStep, endStep: Math.max(1, firstStep + steps) };
    const spans = hiddenBy([obstruction]);
    return {
      layers: faultLayersOf(spec, context, 3),
      beforePhotograph(camera, { phase }) {
        if (phase !== (spec.phase ?? phase)) return;
        camera.obstructions.push(obstruction);
        camera.faults.push({ ...context.origin, kind: spec.kind, spans });
      },
    };
  },
});
