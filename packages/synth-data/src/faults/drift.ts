import { radians } from "@bedtwin/scene";
import { z } from "zod";
import { defineFault, faultLayersOf, partField, partOf, timingFields } from "./fault.ts";

/** A part is melted further from its planned place in each layer, as when the scanner's calibration creeps. */
export const drift = defineFault({
  schema: z.strictObject({
    kind: z.literal("drift"),
    ...timingFields,
    part: partField,
    mmPerLayer: z.number().positive().max(100).optional(),
    towardsDeg: z.number().optional().describe("Which way: 0 is +x, 90 is +y"),
  }),
  shows: "deviation",
  isGrowing: true,
  aim: ({ part }) => ({ part }),
  create(spec, context) {
    const layers = faultLayersOf(spec, context, 40);
    const id = partOf(spec.part, layers, context);
    const stepMm = spec.mmPerLayer ?? context.draw("mmPerLayer").logBetween(0.05, 0.2);
    const angle = radians(spec.towardsDeg ?? context.draw("towardsDeg").between(0, 360));
    return {
      layers,
      beforeExposure: ({ parts }) =>
        parts.get(id)!.shove([stepMm * Math.cos(angle), stepMm * Math.sin(angle)], "scripted"),
    };
  },
});
