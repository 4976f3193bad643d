import { z } from "zod";

const lengthMm = z.number().positive();
const outline = z
  .array(z.tuple([z.number(), z.number()]))
  .min(3)
  .max(2000);

/** Every shape but the group, each with the given fields besides its own. */
// oxlint-disable-next-line typescript/explicit-function-return-type -- writing it out would repeat the schema
export function shapeSchemas<Extra extends z.ZodRawShape>(extra: Extra) {
  return [
    z.strictObject({
      shape: z.literal("box"),
      sizeMm: z.tuple([lengthMm, lengthMm, lengthMm]).describe("Width, depth and height"),
      ...extra,
    }),
    z.strictObject({
      shape: z.literal("cylinder"),
      diameterMm: lengthMm,
      heightMm: lengthMm,
      topDiameterMm: z.number().min(0).optional().describe("Makes a cone"),
      wallMm: lengthMm.optional().describe("Makes a tube"),
      ...extra,
    }),
    z.strictObject({ shape: z.literal("sphere"), diameterMm: lengthMm, ...extra }),
    z.strictObject({
      shape: z.literal("prism"),
      pointsMm: outline.describe("The outline seen from above, as [x, y] points"),
      heightMm: lengthMm,
      twistDeg: z.number().min(-1080).max(1080).optional().describe("Turn of the top about the origin"),
      topScale: z.number().min(0).optional().describe("Scale of the top about the origin"),
      ...extra,
    }),
    z.strictObject({
      shape: z.literal("profile"),
      pointsMm: outline.describe("The outline seen from the front, as [x, z] points"),
      depthMm: lengthMm.describe("Thickness along y"),
      ...extra,
    }),
  ] as const;
}

const bodySchema = z.discriminatedUnion(
  "shape",
  shapeSchemas({
    offsetMm: z.tuple([z.number(), z.number(), z.number()]).optional(),
    rotateDeg: z.number().optional().describe("Anticlockwise about the origin, before the offset"),
  }),
);

export const groupSchema = z.strictObject({
  shape: z.literal("group"),
  bodies: z.array(bodySchema).min(1).max(1000).describe("Shapes that are joined into one part"),
});

export type Shape = z.output<ReturnType<typeof shapeSchemas<{}>>[number] | typeof groupSchema>;
