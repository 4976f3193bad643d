import { z } from "zod";
import { defineFault, faultLayersOf, timingFields } from "./fault.ts";

/** Condensate builds up on the camera's window. After its last layer, the window is wiped. */
export const foggingWindow = defineFault({
  schema: z.strictObject({
    kind: z.literal("fogging-window"),
    ...timingFields,
    strength: z
      .number()
      .min(0)
      .max(1)
      .optional()
      .describe("The share of the light that it scatters in the end, where it is thickest"),
    growthLayers: z.int().min(1).optional().describe("How many layers it takes to get that thick"),
  }),
  create(spec, context) {
    const { draw } = context;
    const layers = faultLayersOf(spec, context, Infinity);
    const strength = spec.strength ?? draw("strength").between(0.6, 0.95);
    const lasting = Math.max(1, Math.min(layers[1], context.plan.layerCount) - layers[0] + 1);
    const growthLayers = spec.growthLayers ?? Math.min(lasting, draw("growthLayers").integer(20, 100));
    const centre: [number, number] = [draw("x").between(0.2, 0.8), draw("y").between(0.2, 0.8)];
    return {
      layers,
      beforePhotograph(camera, { layer }) {
        camera.fogs.push({ centre, density: strength * Math.min(1, (layer - layers[0] + 1) / growthLayers) });
        camera.faults.push({ ...context.origin, kind: spec.kind });
      },
    };
  },
});
