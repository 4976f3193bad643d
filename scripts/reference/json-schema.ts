// Reads a JSON Schema as the manual needs it: the forms that a value may take, and each form in words.
import { code } from "./markdown.ts";

export interface JsonSchema {
  $ref?: string;
  definitions?: Record<string, JsonSchema>;
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
  allOf?: JsonSchema[];
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  default?: unknown;
  description?: string;
  minimum?: number;
  exclusiveMinimum?: number;
  maximum?: number;
  exclusiveMaximum?: number;
  items?: JsonSchema | JsonSchema[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
}

function formsOf(schema: JsonSchema): JsonSchema[] {
  return (schema.anyOf ?? schema.oneOf ?? schema.allOf)?.flatMap(formsOf) ?? [schema];
}

/** The forms that have fields, whether they stand alone or in a list. */
export function objectsOf(schema: JsonSchema): JsonSchema[] {
  const objects = formsOf(schema).flatMap((form) =>
    form.properties ? [form] : [form.items ?? []].flat().flatMap(objectsOf),
  );
  return [...new Map(objects.map((object) => [JSON.stringify(object.properties), object])).values()];
}

/** Such as "list of numbers" or "`x` or `y`". `fields` is the text for a form that has fields. */
export function typeInWords(schema: JsonSchema, fields: string): string {
  return [...new Set(formsOf(schema).map((form) => formInWords(form, fields)))].join(" or ");
}

function formInWords(form: JsonSchema, fields: string): string {
  if (form.properties || form.$ref) return fields;
  if (form.const !== undefined) return code(form.const);
  if (form.enum) return form.enum.map(code).join(", ");
  if (Array.isArray(form.items)) return `[${form.items.map((item) => typeInWords(item, fields)).join("; ")}]`;
  if (form.items) return `list of ${typeInWords(form.items, fields)}`;
  const words: Record<string, string> = {
    string: "text",
    boolean: "true or false",
    number: `number${rangeInWords(form)}`,
    integer: `whole number${rangeInWords(form)}`,
  };
  return [form.type ?? "any"]
    .flat()
    .map((type) => words[type] ?? type)
    .join(" or ");
}

function rangeInWords({ minimum, exclusiveMinimum, maximum, exclusiveMaximum }: JsonSchema): string {
  const isStated = (bound?: number): boolean =>
    bound !== undefined && Math.abs(bound) < Number.MAX_SAFE_INTEGER;
  if (isStated(minimum) && isStated(maximum)) return ` ${minimum} to ${maximum}`;
  const bounds = { "≥": minimum, ">": exclusiveMinimum, "≤": maximum, "<": exclusiveMaximum };
  return Object.entries(bounds)
    .filter(([, bound]) => isStated(bound))
    .map(([sign, bound]) => ` ${sign} ${bound}`)
    .join(",");
}
