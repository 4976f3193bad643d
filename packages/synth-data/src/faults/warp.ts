import { z } from "zod";
import { defineFault, faultLayersOf, partField, partOf, sizeMm, timingFields } from "./fault.ts";

/** One edge of a part lifts, on top of whatever its geometry does. */
export const warp = defineFault({
  schema: z.strictObject({
    kind: z.literal("warp"),
    ...timingFields,
    part: partField,
    umPerLayer: z
      .number()
      .positive()
      .max(1000)
      .optional()
      .describe("The lift that the edge gains in each layer"),
    towardsDeg: z.number().optional().describe("Which edge, seen from the part's centre: 0 is +x, 90 is +y"),
    sizeMm: sizeMm.optional().describe("How far in from the edge the lift reaches"),
  }),
  shows: "super-elevation",
  isGrowing: true,
  aim: ({ part }) => ({ part }),
  create(spec, context) {
    const { draw } = context;
    const layers = faultLayersOf(spec, context, Infinity);
    const curl = {
      part: partOf(spec.part, layers, context),
      umPerLayer: spec.umPerLayer ?? draw("umPerLayer").logBetween(3, 15),
      towardsDeg: spec.towardsDeg ?? draw("towardsDeg").between(0, 360),
      sizeMm: spec.sizeMm ?? draw("sizeMm").between(8, 14),
    };
    return { layers, beforeExposure: (exposure) => exposure.curls.push(curl) };
  },
});
