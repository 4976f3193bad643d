import {
  GRADES,
  polygonSpans,
  type Review,
  type ReviewContent,
  type ReviewedBuild,
} from "@bedtwin/monitor/review";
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

/** A live build goes on while a request travels, so it may say how much of the incident or which verdict was in view. */
const ofIncident = { incident: positive, lastLayer: positive.optional() };
const ofPart = { parts, verdict: z.enum(GRADES).optional() };

const requestSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("confirm"), ...ofIncident }),
  z.object({ type: z.literal("dismiss"), ...ofIncident }),
  z.object({ type: z.literal("relabel"), ...ofIncident, kind }),
  z.object({ type: z.literal("accept"), ...ofPart }),
  z.object({ type: z.literal("reject"), ...ofPart }),
  z.object({ type: z.literal("join"), parts, name }),
  z.object({ type: z.literal("missed"), moment, kind, polygons }),
  z.object({ type: z.literal("metal"), moment, polygons, isMetal: z.boolean() }),
  z.object({ type: z.literal("zone"), polygons }),
  z.object({ type: z.literal("undo"), review: positive.optional() }),
]);

export type ReviewRequest = z.infer<typeof requestSchema>;

export const signedRequestSchema = requestSchema.and(
  z.object({
    reviewer: name,
    note: z.string().trim().max(2000).default(""),
    /** Stored with the review, so that a copy of the request adds nothing, even after the server has restarted. */
    key: name.optional(),
    /** The build's own name, in case another store is served at this address by now. */
    run: z.string().optional(),
  }),
);

export type SignedReviewRequest = z.infer<typeof signedRequestSchema>;

/** Checks a request against the build, and adds it to the log. An undo returns what it took back. */
export function recordReview(reviewed: ReviewedBuild, request: SignedReviewRequest): { undone?: Review } {
  const { store, build, state } = reviewed;
  const { reviewer, note, key, run = build.job.build } = request;
  if (run !== build.job.build) throw refusal(`Build ${build.id} is not the one that you were reviewing.`);
  const earlier = key === undefined ? undefined : state.reviews.find((review) => review.key === key);
  if (earlier)
    return { undone: state.reviews.find(({ id }) => earlier.type === "undo" && id === earlier.review) };
  if (request.type === "undo") return { undone: store.reviews.undo(build.id, reviewer, request.review, key) };
  store.reviews.add(build.id, reviewer, { ...contentOf(reviewed, request, note), key });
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
      const { id, firstLayer, box } = found;
      const lastLayer = Math.min(found.lastLayer, request.lastLayer ?? Infinity);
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
      return {
        type: "part",
        parts: pieces,
        decision: request.type,
        verdict: request.verdict ?? verdict,
        note,
      };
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
