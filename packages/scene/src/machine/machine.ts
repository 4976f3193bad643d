import { z } from "zod";
import type { Grid } from "../grid.ts";
import { DIRECTIONS } from "../vocabulary.ts";
import { calibrationSchema } from "./calibration.ts";
import { lookSchema } from "./look.ts";

export const MAX_BED_MM = 2000;
const MAX_GRID_PX = 6000;

const lengthMm = z.number().positive().max(MAX_BED_MM);

export const machineSchema = z
  .strictObject({
    name: z.string().min(1),
    bedMm: z.tuple([lengthMm, lengthMm, lengthMm]).describe("The build volume: width, depth and height"),
    gridPx: z
      .int()
      .min(32)
      .max(MAX_GRID_PX)
      .describe("Pixels across the bed's width, in references and rectified frames"),
    recoater: z.strictObject({
      direction: z.enum(DIRECTIONS),
      blade: z.enum(["soft", "hard"]).default("soft"),
    }),
    gasFlow: z.enum(DIRECTIONS).describe("Where the shielding gas blows, carrying spatter"),
    camera: calibrationSchema,
    background: z
      .string()
      .min(1)
      .optional()
      .describe("A folder beside the profile, of real frames of clean powder to draw parts and faults into"),
    look: lookSchema.prefault({}),
  })
  .refine(
    ({ bedMm: [widthMm, depthMm], gridPx }) => Math.round((gridPx * depthMm) / widthMm) <= MAX_GRID_PX,
    {
      path: ["gridPx"],
      error: `gives the bed's depth more than the limit of ${MAX_GRID_PX} pixels; lower it`,
    },
  );
export type Machine = z.output<typeof machineSchema>;

export function gridOf({ bedMm: [widthMm, depthMm], gridPx }: Machine): Grid {
  const mmPerPx = widthMm / gridPx;
  return { width: gridPx, height: Math.round(depthMm / mmPerPx), mmPerPx };
}
