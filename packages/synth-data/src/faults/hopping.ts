import { z } from "zod";
import { defineFault, faultLayersOf, placeOn, positionMm, sizeMm, timingFields } from "./fault.ts";

/** The blade chatters for a stretch of its stroke. */
export const hopping = defineFault({
  schema: z.strictObject({
    kind: z.literal("hopping"),
    ...timingFields,
    atMm: positionMm.optional().describe("Where the ripples start, along the stroke"),
    lengthMm: sizeMm.optional(),
    periodMm: sizeMm.default(4),
    heightUm: z.number().positive().max(200).optional().describe("The height of the first ripple"),
  }),
  shows: "hopping",
  usualLayers: 3,
  create(spec, context) {
    const { lanes, draw, origin } = context;
    const along = placeOn(lanes.alongX ? 0 : 1, spec.atMm, context, "atMm");
    const ripples = {
      fromStep: lanes.locate([along, along]).step,
      lengthMm: spec.lengthMm ?? draw("lengthMm").between(15, 50),
      periodMm: spec.periodMm,
      heightUm: spec.heightUm ?? draw("heightUm").between(30, 60),
    };
    return { layers: faultLayersOf(spec, context, 8), beforeRecoat: (stroke) => stroke.hop(origin, ripples) };
  },
});
