import { InputError } from "@bedtwin/scene";
import type { z } from "zod";

/** Turns a function's refusal into a field's, which then has its line. */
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
