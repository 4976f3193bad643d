import { z } from "zod";

const bit = z.int().min(0).max(23);

/** How a 24-bit colour packs a part id and flags. Bit 0 is the lowest of blue, and bit 23 the highest of red. */
export const bitLayoutSchema = z.strictObject({
  idBits: z
    .tuple([bit, bit])
    .refine(([from, to]) => from <= to, "must give the lower bit first")
    .describe("The lowest and the highest bit of the part id"),
  anySet: z.array(bit).min(1).optional().describe("A pixel is melted only if one of these bits is set"),
  allSet: z.array(bit).optional().describe("A pixel is melted only if all of these bits are set"),
  clear: z.array(bit).optional().describe("A pixel is melted only if none of these bits is set"),
});
export type BitLayout = z.output<typeof bitLayoutSchema>;

/** Takes a 24-bit colour to its part id, or to 0 where nothing is melted. */
export function unpacker({
  idBits: [from, to],
  anySet,
  allSet,
  clear,
}: BitLayout): (colour: number) => number {
  const [any, all, none] = [anySet, allSet, clear].map((bits = []) =>
    bits.reduce((mask, position) => mask | (1 << position), 0),
  );
  const idMask = (1 << (to - from + 1)) - 1;
  return (colour) =>
    (any === 0 || (colour & any) !== 0) && (colour & all) === all && (colour & none) === 0
      ? (colour >> from) & idMask
      : 0;
}
