import { Readable } from "node:stream";
import type { Store, StoredResult } from "@bedtwin/monitor";
import {
  buildLog,
  incidentsCsv,
  layersCsv,
  packArchive,
  reportPage,
  type ReviewedBuild,
} from "@bedtwin/monitor/review";
import { DEFECT_KINDS, PHASES } from "@bedtwin/scene";
import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { BuildIndex } from "../build-index.ts";
import { buildOf, count, parse, parseBody } from "../build-request.ts";
import { photoOf } from "../photo.ts";
import type { BuildReview } from "./api.ts";
import { listedBuild } from "./build-list.ts";
import { frameMarks } from "./frame-marks.ts";
import { machineDefects } from "./machine-defects.ts";
import { recordReview, signedRequestSchema } from "./record.ts";
import { ReviewedBuilds } from "./reviewed-builds.ts";
import { observedVolume } from "./volume.ts";

type Pieces = Iterable<string | Uint8Array> | AsyncIterable<Uint8Array>;

/** What a build can be saved as, by how the file's name ends. */
const DOWNLOADS: Record<
  string,
  [type: string, content: (reviewed: ReviewedBuild) => Pieces | Promise<Pieces>]
> = {
  html: [
    "text/html; charset=utf-8",
    async ({ store, history, verdicts, state }) => [
      await reportPage(store, history, verdicts, state, new Date().toISOString()),
    ],
  ],
  csv: ["text/csv; charset=utf-8", ({ history, verdicts, state }) => layersCsv(history, verdicts, state)],
  "incidents.csv": ["text/csv; charset=utf-8", ({ history, state }) => [incidentsCsv(history, state)]],
  tar: ["application/x-tar", ({ store, build }) => packArchive(store, build.id)],
  nrrd: ["application/octet-stream", observedVolume],
  "masks.zip": ["application/zip", labelsAs("masks")],
  "coco.zip": ["application/zip", labelsAs("coco")],
  "yolo.zip": ["application/zip", labelsAs("yolo")],
};

const frameQuery = z.object({ layer: count, phase: z.enum(PHASES), attempt: count.optional() });

export function reviewRoutes(store: Store): Hono {
  const builds = new ReviewedBuilds(store);
  const read = (context: Context): ReviewedBuild => builds.read(buildOf(store, context));
  const askedFrame = (context: Context): StoredResult => {
    const moment = parse(frameQuery, context.req.query(), "query");
    const result = store.result(buildOf(store, context).id, moment);
    if (result) return result;
    throw new HTTPException(404, {
      message: `There is no frame after ${moment.phase} of layer ${moment.layer}.`,
    });
  };
  return new Hono()
    .get("/", (context) => {
      const { limit } = parse(z.object({ limit: count.optional() }), context.req.query(), "query");
      return context.json(store.builds({ limit }).map((build) => listedBuild(store, build)));
    })
    .get("/:id", (context) => context.json(buildReviewOf(read(context))))
    .post("/:id", async (context) => {
      const request = await parseBody(signedRequestSchema, context, "review");
      return context.json(recordReview(read(context), request));
    })
    .get("/:id/parts", (context) => context.json(read(context).state.parts))
    .get("/:id/marks", (context) => context.json(frameMarks(read(context), askedFrame(context))))
    .get("/:id/photo", async (context) => {
      const build = buildOf(store, context);
      const [picture] = store.pictures.at(build.id, askedFrame(context));
      const choice = { raw: false, detailed: true };
      return context.json(picture ? await photoOf(new BuildIndex(store, build), picture, choice) : null);
    })
    .get("/:id/machine", (context) => context.json(machineDefects(store, buildOf(store, context))))
    .get("/:id/files/:ending", async (context) => {
      const ending = parse(z.enum(Object.keys(DOWNLOADS)), context.req.param("ending"), "file");
      const [type, content] = DOWNLOADS[ending];
      const reviewed = read(context);
      const bytes = Readable.from(await content(reviewed), { objectMode: false });
      return context.body(Readable.toWeb(bytes) as ReadableStream, 200, {
        "Content-Type": type,
        "Content-Disposition": `attachment; filename="build-${reviewed.build.id}.${ending}"`,
      });
    });
}

function buildReviewOf({ build, history, state, moments }: ReviewedBuild): BuildReview {
  const { id, originalId, lastLayer } = build;
  const { name, grid, layerUm } = build.job;
  return {
    id,
    run: build.job.build,
    originalId,
    name,
    grid,
    layerUm,
    firstLayer: history.firstLayer,
    lastLayer,
    phases: history.phases,
    kinds: DEFECT_KINDS,
    revision: state.reviews.at(-1)?.id ?? 0,
    incidents: history.incidents.map((incident) => ({
      ...incident,
      moments: undefined,
      ...state.incidents.get(incident.id)!,
      moment: moments.get(incident.id)!,
    })),
    parts: state.parts,
    log: buildLog(history, state.reviews),
  };
}

function labelsAs(format: "masks" | "coco" | "yolo"): (reviewed: ReviewedBuild) => Promise<Pieces> {
  return async ({ store, build }) => {
    const { reviewsAsZip } = await import("@bedtwin/training");
    return [await reviewsAsZip(store, build, format)];
  };
}
