import {
  Classroom,
  type Drill,
  DrillResults,
  type TraineeInput,
  readDrills,
  resultsCsv,
  type Sign,
  drillSummaryOf,
} from "@bedtwin/drills";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { count, parse, parseBody } from "../build-request.ts";

export interface DrillOptions {
  /** The store's folder. */
  store: string;
  /** Files of drills to offer besides those built in. */
  drills?: string[];
}

const startSchema = z.strictObject({
  drill: z.string(),
  trainee: z.string(),
  help: z.boolean(),
  id: z
    .string()
    .regex(/^[\w-]{16,64}$/)
    .optional(),
});

/** An input, and how many turns the trainee had seen when they gave it. */
const answerSchema = z.looseObject({ turn: z.int().min(1).optional() });

const inputSchema: z.ZodType<TraineeInput> = z.discriminatedUnion("action", [
  z.strictObject({ action: z.enum(["next", "pause", "recoat", "raise-dose", "replace-blade", "abort"]) }),
  z.strictObject({ action: z.literal("exclude-part"), part: z.int() }),
  z.strictObject({ action: z.literal("answer"), sign: z.string() as z.ZodType<Sign> }),
]);

/** Everything under /api/drills. */
export function drillRoutes({ store, drills: files }: DrillOptions): {
  app: Hono;
  close(): Promise<void>;
} {
  const results = new DrillResults(store);
  const classroom = new Classroom(results);
  let offered: Promise<Drill[]> | undefined;
  const drills = (): Promise<Drill[]> => (offered ??= readDrills(files));

  const app = new Hono()
    .get("/", async (context) => context.json((await drills()).map(drillSummaryOf)))
    .get("/guide", async (context) => context.json(await classroom.guide()))
    .get("/results", (context) => context.json(results.list()))
    .get("/results.csv", (context) =>
      context.body(resultsCsv(results.list()), 200, {
        "Content-Type": "text/csv; charset=utf-8",
        "Content-Disposition": 'attachment; filename="drill-results.csv"',
      }),
    )
    .get("/results/:id", (context) => {
      const ending = results.find(context.req.param("id"));
      if (!ending) throw new HTTPException(404, { message: "This store has no such debrief." });
      return context.json(ending);
    })
    .post("/attempts", async (context) => {
      const { drill: name, trainee, help, id } = await parseBody(startSchema, context, "attempt");
      const drill = (await drills()).find((each) => each.name === name);
      if (!drill) throw new HTTPException(404, { message: "This server has no such drill." });
      return context.json(await classroom.start(drill, trainee, help, id));
    })
    .get("/attempts/:id", async ({ req, json }) =>
      json(await classroom.update(req.param("id"), parse(count.default(0), req.query("after"), "after"))),
    )
    .post("/attempts/:id/moves", async (context) => {
      const { turn, ...input } = await parseBody(answerSchema, context, "move");
      return context.json(
        await classroom.move(context.req.param("id"), parse(inputSchema, input, "move"), turn),
      );
    })
    .post("/attempts/:id/closing", (context) => {
      classroom.expectReload(context.req.param("id"));
      return context.json({});
    })
    .post("/attempts/:id/leave", async (context) => {
      await classroom.leave(context.req.param("id"));
      return context.json({});
    });
  return { app, close: () => classroom.close() };
}
