import { z } from "zod";
import { defineFault, laneAt, faultLayersOf, positionMm, sizeMm, timingFields } from "./fault.ts";

/** The blade is nicked. The streak ends after its last layer, or when the blade is replaced. */
export const streak = defineFault({
  schema: z.strictObject({
    kind: z.literal("streak"),
    ...timingFields,
    atMm: positionMm.optional().describe("Where the streak lies, across the stroke"),
    widthMm: sizeMm.optional(),
    fromMm: positionMm.optional().describe("How far into the stroke it starts; by default, at once"),
    lengthMm: sizeMm.optional().describe("By default it runs to the end of the stroke"),
    heightUm: z
      .number()
      .min(-500)
      .max(500)
      .optional()
      .describe("The height of its ridge; negative for a groove"),
  }),
  shows: "streak",
  aim: ({ acrossMm }) => ({ atMm: acrossMm }),
  create(spec, context) {
    const layers = faultLayersOf(spec, context, Infinity);
    const { fromMm = 0, lengthMm = Infinity } = spec;
    const { mmPerPx } = context.plan.grid;
    const nick = {
      ...context.origin,
      lane: laneAt(spec.atMm, context),
      widthMm: spec.widthMm ?? context.draw("widthMm").logBetween(0.7, 3),
      heightUm: spec.heightUm ?? context.draw("heightUm").between(60, 100),
      fromStep: fromMm / mmPerPx,
      toStep: (fromMm + lengthMm) / mmPerPx,
      lastLayer: layers[1],
    };
    return {
      layers,
      beforeRecoat({ layer, attempt }, blade) {
        if (layer === layers[0] && attempt === 1) blade.nicks.push(nick);
      },
    };
  },
});
