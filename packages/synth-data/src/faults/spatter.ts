import { z } from "zod";
import { defineFault, faultLayersOf, partField, sizeMm, timingFields } from "./fault.ts";

/** The gas flow is too weak, so soot settles downwind of the melting. */
export const spatter = defineFault({
  schema: z.strictObject({
    kind: z.literal("spatter"),
    ...timingFields,
    part: partField.describe("The part that throws it; without it, all of them"),
    sizeMm: sizeMm.optional().describe("How far downwind the soot thins to a third"),
    strength: z.number().min(0).max(1).optional(),
  }),
  shows: "spatter",
  create(spec, context) {
    const plume = {
      ...context.origin,
      part: spec.part,
      sizeMm: spec.sizeMm ?? context.draw("sizeMm").between(8, 25),
      strength: spec.strength ?? context.draw("strength").between(0.6, 1),
    };
    return {
      layers: faultLayersOf(spec, context, 20),
      beforeExposure: (exposure) => exposure.plumes.push(plume),
    };
  },
});
