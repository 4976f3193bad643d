import { polygonSpans, type Review, type ReviewContent, type ReviewedBuild } from "@bedtwin/monitor/review";
import {
  DEFECT_KINDS,
  InputError,
  intersectSpans,
  MAX_PART_ID,
  measureSpans,
  type Moment,
  PHASES,
  type Spans,
  valuesIn,
} from "@bedtwin/scene";
import { z } from "zod";

const MAX_COORDINATES = 40_000;

const positive = z.int().min(1);
const name = z.string().trim().min(1).max(80);
const kind = z.enum(DEFECT_KINDS);
const moment = z.object({ layer: positive, phase: z.enum(PHASES), attempt: positive });
const parts = z.array(positive).min(1);
const polygons = z
  .array(
    z.array(z.number().min(-1e5).max(1e5)).refine(({ length }) => length % 2 === 0, "expected x, y pairs"),
  )
  .refine((all) => all.flat().length <= MAX_COORDINATES, `expected at most ${MAX_COORDINATES / 2} points`);

const requestSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("confirm"), incident: positive }),
  z.object({ type: z.literal("dismiss"), incident: positive }),
  z.object({ type: z.literal("relabel"), incident: positive, kind }),
  z.object({ type: z.literal("accept"), parts }),
  z.object({ type: z.literal("reject"), parts }),
  z.object({ type: z.literal("join"), parts, name }),
  z.object({ type: z.literal("missed"), moment, kind, polygons }),
  z.object({ type: z.literal("metal"), moment, polygons, isMetal: z.boolean() }),
  z.object({ type: z.literal("zone"), polygons }),
  z.object({ type: z.literal("undo"), review: positive.optional() }),
]);

export type ReviewRequest = z.infer<typeof requestSchema>;

export const signedRequestSchema = requestSchema.and(
  z.object({ reviewer: name, note: z.string().trim().max(2000).default("") }),
);

/** Checks a request against the build, and adds it to the log. An undo returns what it took back. */
export function recordReview(
  reviewed: ReviewedBuild,
  request: z.infer<typeof signedRequestSchema>,
): { undone?: Review } {
  const { store, build } = reviewed;
  if (request.type === "undo")
    return { undone: store.reviews.undo(build.id, request.reviewer, request.review) };
  store.reviews.add(build.id, request.reviewer, contentOf(reviewed, request, request.note));
  return {};
}

function contentOf(
  reviewed: ReviewedBuild,
  request: Exclude<ReviewRequest, { type: "undo" }>,
  note: string,
): Exclude<ReviewContent, { type: "undo" }> {
  const { store, build, history, moments } = reviewed;
  switch (request.type) {
    case "confirm":
    case "dismiss":
    case "relabel": {
      const found = history.incidents.find(({ id }) => id === request.incident);
      if (!found) throw refusal(`This build has no incident ${request.incident}.`);
      const { id, firstLayer, lastLayer, box } = found;
      const seen = {
        incident: { id, kind: found.kind, firstLayer, lastLayer, box },
        moment: moments.get(id)!,
      };
      if (request.type !== "relabel") return { type: "incident", ...seen, decision: request.type, note };
      if (!box) throw refusal("A trouble of the camera cannot be relabelled. Confirm or dismiss it.");
      if (request.kind === found.kind) return { type: "incident", ...seen, decision: "confirm", note };
      return { type: "incident", ...seen, decision: "relabel", kind: request.kind, note };
    }
    case "accept":
    case "reject": {
      const { pieces, verdict } = partOf(reviewed, request.parts[0]);
      if (pieces.join() !== request.parts.join())
        throw refusal(`Part ${pieces[0]} now has the pieces ${pieces.join(", ")}. Look at it again.`);
      return { type: "part", parts: pieces, decision: request.type, verdict, note };
    }
    case "join":
      for (const id of request.parts) partOf(reviewed, id);
      return { type: "join", parts: [...new Set(request.parts)], name: request.name, note };
    case "missed": {
      const spans = paintedOn(reviewed, request.polygons, request.moment);
      const reference = store.mask(build.id, { layer: request.moment.layer, phase: "exposure" }, "reference");
      const touched = [...valuesIn(intersectSpans(reference, spans))].map((value) => value & MAX_PART_ID);
      const place = { box: measureSpans(spans, build.job.grid).box, parts: [...new Set(touched)] };
      return {
        type: "missed",
        moment: request.moment,
        kind: request.kind,
        polygons: request.polygons,
        ...place,
        note,
      };
    }
    case "metal":
      if (request.moment.phase !== "exposure")
        throw refusal("Only a frame after exposure has a mask of metal.");
      paintedOn(reviewed, request.polygons, request.moment);
      return {
        type: "metal",
        moment: request.moment,
        polygons: request.polygons,
        isMetal: request.isMetal,
        note,
      };
    case "zone":
      paintedOn(reviewed, request.polygons);
      return { type: "zone", polygons: request.polygons, note };
  }
}

function partOf({ state }: ReviewedBuild, id: number): ReviewedBuild["state"]["parts"][number] {
  const part = state.parts.find(({ pieces }) => pieces.includes(id));
  if (!part) throw refusal(`This build has no part ${id}.`);
  return part;
}

function paintedOn({ store, build }: ReviewedBuild, painted: number[][], frame?: Moment): Spans {
  if (frame && !store.result(build.id, frame))
    throw refusal(`This build has no frame after ${frame.phase} of layer ${frame.layer}.`);
  const spans = polygonSpans(painted, build.job.grid);
  if (spans.length === 0) throw refusal("The mark covers none of the bed. Draw it again.");
  return spans;
}

function refusal(message: string): InputError {
  return new InputError("bad-review", message);
}
