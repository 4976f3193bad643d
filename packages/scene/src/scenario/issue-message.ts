import type { z } from "zod";
import { showValue } from "./field-error.ts";
import { suggest } from "./suggest.ts";

export const DECIMAL_COMMA = "write decimals with a point, as in 0.6, not with a comma";

const TYPE_NAMES: Record<string, string> = {
  number: "a number",
  int: "a whole number",
  string: "text",
  boolean: "true or false",
  array: "a list",
  tuple: "a list in square brackets",
  object: "a set of fields, written as name: value",
};

/** Turns a Zod issue into a message for the person who wrote the file. Undefined keeps Zod's own message. */
export function issueMessage(issue: z.core.$ZodRawIssue): string | undefined {
  const { input } = issue;
  if (input === undefined) return "is missing";
  switch (issue.code) {
    case "invalid_type":
      return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}, not ${showValue(input)}${numberHint(input)}`;
    case "invalid_value":
      return `${showValue(input)} is not known; ${suggest(String(input), issue.values.map(String))}`;
    case "too_small":
      return outOfRange(input, issue.inclusive === false ? "more than" : "at least", issue.minimum);
    case "too_big":
      return outOfRange(input, issue.inclusive === false ? "less than" : "at most", issue.maximum);
    default:
      return undefined;
  }
}

function outOfRange(input: unknown, relation: string, limit: number | bigint): string {
  if (typeof input === "number") return `must be ${relation} ${limit}, not ${input}`;
  const unit = Array.isArray(input) ? "item" : "character";
  return `must have ${relation} ${limit} ${unit}${limit === 1 ? "" : "s"}, not ${(input as ArrayLike<unknown>).length}`;
}

function numberHint(input: unknown): string {
  if (typeof input !== "string") return "";
  if (/^[+-]?\d+,\d+$/.test(input)) return `; ${DECIMAL_COMMA}`;
  return /^[+-]?[\d.]+\s*[a-zµμ°%]+$/i.test(input) ? "; leave out the unit" : "";
}
