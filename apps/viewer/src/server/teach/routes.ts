import type { Store } from "@bedtwin/monitor";
import { MAX_BED_MM, PHASES } from "@bedtwin/scene";
import { Hono } from "hono";
import { z } from "zod";
import { parseBody } from "../build-request.ts";
import type { TeachingRequest, TeachingSources } from "./api.ts";
import type { Teacher } from "./teacher.ts";

const LISTED_BUILDS = 50;

const keys = z.array(z.string()).max(1000);
const requestSchema: z.ZodType<TeachingRequest> = z.strictObject({
  source: z.discriminatedUnion("kind", [
    z.strictObject({ kind: z.literal("reviews") }),
    z.strictObject({ kind: z.literal("healthy-build"), build: z.int().min(1) }),
    z.strictObject({
      kind: z.literal("files"),
      frames: keys.min(1),
      labels: keys.default([]),
      classes: z.string().max(10_000).optional(),
      phase: z.enum(PHASES).optional(),
      bedMm: z.number().min(1).max(MAX_BED_MM).optional(),
      recoatAxis: z.enum(["x", "y"]).optional(),
      corners: z.array(z.number()).length(8).optional(),
    }),
  ]),
  steps: z.int().min(1).max(20_000).optional(),
  campaign: z.boolean().default(true),
});

export function teachRoutes(store: Store, teacher: Teacher): Hono {
  return new Hono()
    .get("/", (context) => context.json(teacher.state))
    .get("/sources", async (context) => {
      const { reviewedInStore } = await import("@bedtwin/training");
      const sources: TeachingSources = {
        reviewedFrames: reviewedInStore(store).length,
        builds: store
          .builds({ limit: LISTED_BUILDS })
          .filter(({ id, originalId }) => originalId === null && store.pictures.usage(id).moments > 0)
          .map(({ id, job }) => ({ id, name: job.name })),
      };
      return context.json(sources);
    })
    .post("/start", async (context) => {
      teacher.start(await parseBody(requestSchema, context, "teaching"));
      return context.json(teacher.state);
    })
    .post("/stop", async (context) => {
      await teacher.stop();
      return context.json(teacher.state);
    })
    .post("/switch", async (context) => {
      const { name } = await parseBody(z.strictObject({ name: z.string().nullable() }), context, "model");
      await teacher.models.switchTo(name ?? undefined);
      return context.json(teacher.state);
    });
}
