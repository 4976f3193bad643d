import type { Point } from "@bedtwin/scene";
import { z } from "zod";
import { SCAR_SHAPES, type Scar, shapeScar } from "../bed/scar-shapes.ts";
import type { HeightPatch } from "../bed/stroke.ts";
import { defineFault, faultLayersOf, placeOn, positionMm, timingFields } from "./fault.ts";

const SHAPES = Object.keys(SCAR_SHAPES) as Scar["shape"][];

/** Something disturbs the powder behind the blade in a layer's first stroke. The next stroke levels it. */
export const anomaly = defineFault({
  schema: z.strictObject({
    kind: z.literal("anomaly"),
    ...timingFields,
    shape: z.enum(SHAPES).optional().describe("What it leaves in the powder"),
    at: z.tuple([positionMm, positionMm]).optional().describe("Its centre on the bed"),
    sizeMm: z.number().min(0.5).max(200).optional().describe("Its length"),
    heightUm: z.number().positive().max(5000).optional().describe("How far it rises or sinks"),
  }),
  shows: "anomaly",
  usualLayers: 1,
  aim: ({ at }) => ({ at }),
  create(spec, context) {
    const { draw, plan, origin } = context;
    const at: Point = [placeOn(0, spec.at?.[0], context, "at"), placeOn(1, spec.at?.[1], context, "at")];
    const sizeMm = spec.sizeMm ?? draw("sizeMm").logBetween(8, 40);
    const heightUm = spec.heightUm ?? sizeMm * draw("heightUm").logBetween(30, 90);
    const scar = { shape: spec.shape ?? draw("shape").pick(SHAPES), at, sizeMm, heightUm };
    let patch: HeightPatch | undefined;
    return {
      layers: faultLayersOf(spec, context, 1),
      beforeRecoat(stroke) {
        patch ??= shapeScar(plan.grid, scar, draw("outline"));
        if (stroke.attempt === 1) stroke.scars.push({ ...origin, ...patch });
      },
    };
  },
});
