import { z } from "zod";
import { defineFault, faultLayersOf, timingFields } from "./fault.ts";

/** The lens slips out of focus, which blurs the powder's grain with all the rest. */
export const lostFocus = defineFault({
  schema: z.strictObject({
    kind: z.literal("lost-focus"),
    ...timingFields,
    blurMm: z.number().positive().max(20).optional().describe("The blur's standard deviation, on the bed"),
  }),
  create(spec, context) {
    const blurMm = spec.blurMm ?? context.draw("blurMm").logBetween(0.6, 3);
    return {
      layers: faultLayersOf(spec, context, Infinity),
      beforePhotograph(camera) {
        camera.defocusMm = Math.hypot(camera.defocusMm, blurMm);
        camera.faults.push({ ...context.origin, kind: spec.kind });
      },
    };
  },
});
