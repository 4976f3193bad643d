import { InputError } from "@bedtwin/scene";
import type { z } from "zod";

/**
 * Wraps a function as a Zod refinement. Its `InputError` becomes an issue of the field, and so is reported with the
 * field's line.
 */
export function asZodCheck<T>(check: (value: T) => unknown): (value: T, context: z.RefinementCtx) => void {
  return (value, context) => {
    try {
      check(value);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      context.addIssue(error.message);
    }
  };
}
