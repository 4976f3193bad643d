import { z } from "zod";
import { shapePit } from "../bed/pit.ts";
import type { HeightPatch } from "../bed/stroke.ts";
import { defineFault, laneAt, faultLayersOf, positionMm, sizeMm, timingFields } from "./fault.ts";

/** The feeder gives too little powder, to the whole blade or to a band of it. */
export const shortFeed = defineFault({
  schema: z.strictObject({
    kind: z.literal("short-feed"),
    ...timingFields,
    dose: z
      .number()
      .min(0)
      .max(1)
      .optional()
      .describe("The share that is supplied of the powder that a layer needs"),
    widthMm: sizeMm.optional().describe("The width of the starved band; without it, the whole blade"),
    atMm: positionMm.optional().describe("The middle of that band, across the stroke"),
    depthMm: z
      .number()
      .positive()
      .max(50)
      .optional()
      .describe("Starts with the pit that it would dig in time, this deep, and keeps it so"),
  }),
  shows: "short-feed",
  usualLayers: 5,
  create(spec, context) {
    const { lanes, draw, origin } = context;
    const dose = spec.dose ?? draw("dose").between(0.4, 0.85);
    const widthMm = spec.widthMm ?? (spec.atMm === undefined ? undefined : draw("widthMm").between(20, 80));
    const [first, end] =
      widthMm === undefined ? [0, lanes.count] : lanes.band(laneAt(spec.atMm, context), widthMm);
    const layers = faultLayersOf(spec, context, 12);
    let pit: HeightPatch | undefined;
    return {
      layers,
      beforeRecoat(stroke) {
        stroke.shortage = origin;
        if (spec.depthMm !== undefined) {
          const lane = laneAt(spec.atMm, context);
          const halfWidth = widthMm === undefined ? Infinity : widthMm / 2 / lanes.grid.mmPerPx;
          pit ??= shapePit(
            lanes,
            { reach: dose, lane, halfWidth, depthUm: 1000 * spec.depthMm },
            draw("pit"),
          );
          if (stroke.dose <= context.usualDose) stroke.passOver(origin, pit);
          return;
        }
        // The fault is in the feeder, so an operator who raises the dose gets that much more through it.
        const share = dose * (context.usualDose > 0 ? stroke.dose / context.usualDose : 1);
        const { sharesOfNeed } = stroke;
        for (let lane = first; lane < end; lane++) sharesOfNeed[lane] = Math.min(sharesOfNeed[lane], share);
      },
    };
  },
});
