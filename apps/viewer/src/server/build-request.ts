import type { Store, StoredBuild } from "@bedtwin/monitor";
import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";

export const count = z
  .string()
  .regex(/^\d{1,12}$/, "expected a whole number")
  .transform(Number);

export function parse<T>(schema: z.ZodType<T>, value: unknown, name: string): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [{ path, message }] = error.issues;
  throw new HTTPException(400, { message: `Bad ${[name, ...path].join(".")}: ${message}.` });
}

export async function parseBody<T>(schema: z.ZodType<T>, { req }: Context, name: string): Promise<T> {
  const isNotJson = (error: unknown): undefined => {
    if (!(error instanceof SyntaxError)) throw error;
  };
  return parse(schema, await req.json().catch(isNotJson), name);
}

/** The build that a route's `:id` names. */
export function buildOf(store: Store, context: Context): StoredBuild {
  const id = parse(count, context.req.param("id"), "build");
  const build = store.build(id);
  if (!build) throw new HTTPException(404, { message: `There is no build ${id} in this store.` });
  return build;
}
