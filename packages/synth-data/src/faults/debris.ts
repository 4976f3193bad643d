import type { Point } from "@bedtwin/scene";
import { z } from "zod";
import { defineFault, faultLayersOf, placeOn, positionMm, timingFields } from "./fault.ts";

/** A lump falls off the recoater in a layer's first stroke. The next stroke sweeps it away. */
export const debris = defineFault({
  schema: z.strictObject({
    kind: z.literal("debris"),
    ...timingFields,
    at: z.tuple([positionMm, positionMm]).optional(),
    sizeMm: z.number().min(0.05).max(100).optional().describe("Its diameter"),
    heightUm: z.number().positive().max(20_000).optional(),
  }),
  shows: "debris",
  usualLayers: 1,
  aim: ({ at }) => ({ at }),
  create(spec, context) {
    const at: Point = [placeOn(0, spec.at?.[0], context, "at"), placeOn(1, spec.at?.[1], context, "at")];
    const sizeMm = spec.sizeMm ?? context.draw("sizeMm").logBetween(1.5, 8);
    const lump = { ...context.origin, at, sizeMm, heightUm: spec.heightUm ?? 150 * sizeMm };
    return {
      layers: faultLayersOf(spec, context, 1),
      beforeRecoat(stroke) {
        if (stroke.attempt === 1) stroke.lumps.push(lump);
      },
    };
  },
});
