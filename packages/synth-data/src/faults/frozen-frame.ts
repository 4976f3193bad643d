import { z } from "zod";
import { defineFault, faultLayersOf, timingFields } from "./fault.ts";

/** The camera hangs, and sends the last picture before the fault again under each new name. */
export const frozenFrame = defineFault({
  schema: z.strictObject({ kind: z.literal("frozen-frame"), ...timingFields }),
  usualLayers: 3,
  create(spec, context) {
    return {
      layers: faultLayersOf(spec, context, 10),
      beforePhotograph(camera) {
        camera.isFrozen = true;
        camera.faults.push({ ...context.origin, kind: spec.kind });
      },
    };
  },
});
