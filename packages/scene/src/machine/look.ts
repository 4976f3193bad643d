import { z } from "zod";

/** How a machine's bed looks to its camera. */
export const lookSchema = z.strictObject({});
export type Look = z.output<typeof lookSchema>;
