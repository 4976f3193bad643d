import { type Calibration, radians, rawMmPerPx } from "@bedtwin/scene";
import { z } from "zod";
import { defineFault, faultLayersOf, timingFields } from "./fault.ts";

/** The camera is knocked, so the picture shifts and turns. The machine goes on publishing its old calibration. */
export const bumpedMount = defineFault({
  schema: z.strictObject({
    kind: z.literal("bumped-mount"),
    ...timingFields,
    shiftMm: z.number().min(0).max(50).optional().describe("How far the bed seems to move"),
    towardsDeg: z.number().optional().describe("Which way in the frame: 0 is right, 90 is up"),
    turnDeg: z.number().min(-10).max(10).optional().describe("How far the picture turns, anticlockwise"),
  }),
  create(spec, context) {
    const { draw, plan } = context;
    const shiftPx = (spec.shiftMm ?? draw("shiftMm").logBetween(1, 6)) / rawMmPerPx(plan.machine);
    const towards = radians(spec.towardsDeg ?? draw("towardsDeg").between(0, 360));
    const turn = radians(spec.turnDeg ?? draw("turnDeg").between(-1, 1));
    return {
      layers: faultLayersOf(spec, context, Infinity),
      beforePhotograph(camera) {
        const { widthPx, heightPx, corners } = camera.calibration;
        const moved = corners.map(([column, row]) => {
          const [x, y] = [column - widthPx / 2, heightPx / 2 - row];
          return [
            widthPx / 2 + x * Math.cos(turn) - y * Math.sin(turn) + shiftPx * Math.cos(towards),
            heightPx / 2 - x * Math.sin(turn) - y * Math.cos(turn) - shiftPx * Math.sin(towards),
          ];
        });
        camera.calibration = { ...camera.calibration, corners: moved as Calibration["corners"] };
        camera.faults.push({ ...context.origin, kind: spec.kind });
      },
    };
  },
});
