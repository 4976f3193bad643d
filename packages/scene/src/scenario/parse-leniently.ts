import { z } from "zod";
import { toHalfWidth } from "../text.ts";
import { DECIMAL_COMMA, issueMessage } from "./issue-message.ts";
import { FieldError, type FieldPath, showValue } from "./field-error.ts";
import { normaliseName, suggest } from "./suggest.ts";

type Schema = z.core.$ZodType;
type Fields = Record<string, unknown>;

const WRAPPERS = [z.ZodOptional, z.ZodNullable, z.ZodDefault, z.ZodPrefault, z.ZodReadonly];
const BOOLEANS = new Map(
  Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }),
);

/**
 * Checks typed data against a schema, forgiving what can only mean one thing: letter case, quoted numbers, yes
 * and no, and empty lists. Throws a {@link FieldError} for the first real mistake.
 */
export function parseLeniently<T>(schema: z.ZodType<T>, data: unknown): T {
  return check(schema, tidy(schema, data, []), []) as T;
}

function check(schema: Schema, value: unknown, path: FieldPath): unknown {
  const result = z.safeParse(schema, value, { error: issueMessage });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new FieldError([...path, ...issue.path], issue.message);
}

function tidy(wrapped: Schema, value: unknown, path: FieldPath): unknown {
  const schema = unwrap(wrapped);
  if (schema instanceof z.ZodUnion) {
    // Zod would list why every option fails. Only the one that was meant is worth a message.
    const option = chooseOption(schema, value, path);
    const tidied = tidy(option, value, path);
    check(option, tidied, path);
    return tidied;
  }
  if (schema instanceof z.ZodObject && isFields(value)) return tidyFields(schema, value, path);
  if (schema instanceof z.ZodArray && Array.isArray(value)) {
    return value.map((item, index) => tidy(schema.element, item, [...path, index]));
  }
  if (schema instanceof z.ZodTuple && Array.isArray(value)) {
    const { items } = schema.def;
    if (value.length !== items.length) {
      const hint = value.length > items.length ? `; ${DECIMAL_COMMA}` : "";
      throw new FieldError(path, `must have ${items.length} items, not ${value.length}${hint}`);
    }
    return value.map((item, index) => tidy(items[index], item, [...path, index]));
  }
  if (schema instanceof z.ZodString && typeof value === "number") return String(value);
  if (typeof value !== "string") return value;
  if (schema instanceof z.ZodBoolean) return BOOLEANS.get(normaliseName(value)) ?? value;
  if (schema instanceof z.ZodNumber) {
    const number = Number(toHalfWidth(value));
    return value.trim() === "" || Number.isNaN(number) ? value : number;
  }
  return schema instanceof z.ZodString ? value.trim() : (match(value, namesOf(schema)) ?? value);
}

function tidyFields(schema: z.ZodObject, fields: Fields, path: FieldPath): Fields {
  const known = Object.keys(schema.shape);
  const tidied: Fields = {};
  for (const [typed, value] of Object.entries(fields)) {
    if (value === undefined) continue;
    const key = match(typed, known);
    const at = [...path, typed];
    if (key === undefined) throw new FieldError(at, unknownField(typed, value, known));
    if (key in tidied) throw new FieldError(at, `is given twice; keep one "${key}"`);
    if (value !== null) tidied[key] = tidy(schema.shape[key], value, at);
    else if (unwrap(schema.shape[key]) instanceof z.ZodArray) tidied[key] = [];
    else throw new FieldError(at, "is empty; give it a value, or leave it out");
  }
  return tidied;
}

function unknownField(typed: string, value: unknown, known: string[]): string {
  // Between braces, YAML reads `dose: 0,6` as two fields and `dose:0.6` as one name.
  if (value === null && /^\d+$/.test(typed)) return `is not a field; ${DECIMAL_COMMA}`;
  if (value === null && typed.includes(":")) return "needs a space after the colon";
  return `is not a field here; ${suggest(typed, known)}`;
}

function chooseOption(union: z.ZodUnion, value: unknown, path: FieldPath): Schema {
  const { options } = union;
  if (!isFields(value)) {
    const fits = (option: Schema): boolean => z.safeParse(option, value).success;
    const alike = (option: Schema): boolean => Array.isArray(value) === isList(unwrap(option));
    return options.find(fits) ?? options.find(alike) ?? options[0];
  }
  const keys = Object.keys(value);
  if (union instanceof z.ZodDiscriminatedUnion) {
    const { discriminator } = union.def;
    const namesIn = (option: Schema): string[] =>
      objectsOf(option).flatMap(({ shape }) => namesOf(unwrap(shape[discriminator])));
    const known = options.flatMap(namesIn);
    const key = keys.find((typed) => match(typed, [discriminator]));
    if (key === undefined || value[key] === null)
      throw new FieldError(path, `needs "${discriminator}": one of ${known.join(", ")}`);
    const name = typeof value[key] === "string" ? match(value[key], known) : undefined;
    if (name !== undefined) return options.find((option) => namesIn(option).includes(name))!;
    throw new FieldError(
      [...path, key],
      `${showValue(value[key])} is not known; ${suggest(String(value[key]), known)}`,
    );
  }
  // Otherwise an option is known by its first field, as a part is by `file`, `shape` or `references`.
  const candidates = options.filter((option) => objectsOf(option).length > 0);
  if (candidates.length <= 1) return candidates[0] ?? options[0];
  const leads = candidates.map((option) => Object.keys(objectsOf(option)[0].shape)[0]);
  const given = leads.filter((lead) => keys.some((typed) => match(typed, [lead])));
  if (given.length === 1) return candidates[leads.indexOf(given[0])];
  const fields = candidates.flatMap(objectsOf).flatMap(({ shape }) => Object.keys(shape));
  const stray = keys.find((typed) => !match(typed, fields));
  if (stray !== undefined) {
    throw new FieldError([...path, stray], unknownField(stray, value[stray], [...new Set(fields)]));
  }
  throw new FieldError(path, `needs exactly one of ${leads.join(", ")}`);
}

function match(typed: string, known: string[]): string | undefined {
  if (known.includes(typed)) return typed;
  // A leading sign is significant: `-x` must not match `x`.
  return known.find(
    (name) => normaliseName(name) === normaliseName(typed) && name.startsWith("-") === typed.startsWith("-"),
  );
}

function unwrap(schema: Schema): Schema {
  if (WRAPPERS.some((wrapper) => schema instanceof wrapper))
    return unwrap((schema as z.ZodOptional).unwrap());
  return schema instanceof z.ZodPipe ? unwrap(schema.in) : schema;
}

function objectsOf(wrapped: Schema): z.ZodObject[] {
  const schema = unwrap(wrapped);
  if (schema instanceof z.ZodUnion) return schema.options.flatMap(objectsOf);
  return schema instanceof z.ZodObject ? [schema] : [];
}

function namesOf(schema: Schema): string[] {
  const values =
    schema instanceof z.ZodLiteral ? schema.values : schema instanceof z.ZodEnum ? schema.options : [];
  return [...values].filter((value) => typeof value === "string");
}

function isList(schema: Schema): boolean {
  return schema instanceof z.ZodArray || schema instanceof z.ZodTuple;
}

function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
