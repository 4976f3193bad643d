// Where a build's review stands: the log of reviews, laid over the monitor's incidents and verdicts.
import type { Box } from "@bedtwin/scene";
import type { Incident, IncidentKind } from "../result.ts";
import { type Review, type ReviewOfType, standing } from "../store/reviews.ts";
import type { History } from "./history.ts";
import { GRADES, type PartGrade, type PartVerdict } from "./part-verdict.ts";

/** Another model may draw the same defect this much larger. */
const SAME_PLACE_MM = 3;

/** What people have said about one incident or part. */
export interface Opinions<Said extends Review> {
  /** The newest, which is the one that counts. Absent if it is unreviewed. */
  review?: Said;
  /** The last word of each other reviewer who said something else. */
  dissents: Said[];
  /** The newest, if the monitor has since found more than its reviewer saw. It is then unreviewed again. */
  outdated?: Said;
}

export type IncidentOpinions = Opinions<ReviewOfType<"incident">>;

/** A part as people know it, which may be several of the monitor's. It has the worst of their verdicts. */
export interface ReviewedPart extends Opinions<ReviewOfType<"part">> {
  pieces: number[];
  name: string;
  verdict: PartGrade;
  reason: string;
  /** How many defects people have added on it. */
  missed: number;
}

export interface ReviewState {
  /** The whole log, oldest first. */
  reviews: Review[];
  /** By the incident's id. */
  incidents: Map<number, IncidentOpinions>;
  parts: ReviewedPart[];
}

export function reviewStateOf(
  { build, incidents }: History,
  verdicts: readonly PartVerdict[],
  reviews: Review[],
): ReviewState {
  return {
    reviews,
    incidents: opinionsOn(incidents, build.id, standing(reviews, "incident")),
    parts: joinedParts(verdicts, reviews).map((part) => reviewedPart(part, reviews)),
  };
}

/** By the incident's id. Each review is about one incident at most. */
export function opinionsOn(
  incidents: readonly Incident[],
  buildId: number,
  reviews: readonly ReviewOfType<"incident">[],
): Map<number, IncidentOpinions> {
  const about = new Map<number | undefined, ReviewOfType<"incident">[]>();
  for (const review of reviews) {
    const id = review.buildId === buildId ? review.incident.id : mostAlike(review.incident, incidents)?.id;
    about.set(id, [...(about.get(id) ?? []), review]);
  }
  return new Map(
    incidents.map(({ id, firstLayer, lastLayer, box }) => [
      id,
      opinionsOf(about.get(id) ?? [], ({ decision, incident: seen }) => {
        const wasAllSeen =
          seen.firstLayer <= firstLayer &&
          seen.lastLayer >= lastLayer &&
          (!seen.box || !box || holds(seen.box, box));
        return wasAllSeen || decision === "confirm";
      }),
    ]),
  );
}

/** A reanalysis numbers its incidents anew, so another build's incident is matched by kind, layers and place. */
function mostAlike(
  seen: ReviewOfType<"incident">["incident"],
  incidents: readonly Incident[],
): Incident | undefined {
  const ends = ({ firstLayer, lastLayer, box }: typeof seen): number[] => [
    firstLayer,
    lastLayer,
    ...(box?.flat() ?? [0, 0, 0, 0]),
  ];
  const distance = (other: Incident): number =>
    Math.hypot(...ends(other).map((end, at) => end - ends(seen)[at]));
  return incidents
    .filter(
      ({ kind, firstLayer, lastLayer, box }) =>
        seen.kind === kind &&
        seen.firstLayer <= lastLayer &&
        seen.lastLayer >= firstLayer &&
        (!seen.box || !box || overlap(seen.box, box)),
    )
    .sort((a, b) => distance(a) - distance(b))
    .at(0);
}

/** What an incident is, once reviewed. Undefined if it was dismissed. */
export function reviewedKind(kind: IncidentKind, { review }: IncidentOpinions): IncidentKind | undefined {
  return review?.decision === "dismiss" ? undefined : (review?.kind ?? kind);
}

function opinionsOf<Said extends Review & { decision: string; kind?: string }>(
  about: Said[],
  stillHolds: (review: Said) => boolean,
): Opinions<Said> {
  const newest = about.at(-1);
  if (!newest || !stillHolds(newest)) return { dissents: [], outdated: newest };
  const lastWords = new Map(about.map((review) => [review.reviewer, review]));
  const dissents = [...lastWords.values()].filter(
    ({ decision, kind }) => decision !== newest.decision || kind !== newest.kind,
  );
  return { review: newest, dissents };
}

/** A later join takes its pieces out of any earlier one. */
function joinedParts(
  verdicts: readonly PartVerdict[],
  reviews: Review[],
): { name: string; pieces: PartVerdict[] }[] {
  const joins = standing(reviews, "join");
  const groups = new Map<object, { name: string; pieces: PartVerdict[] }>();
  for (const verdict of verdicts) {
    const owner = joins.findLast(({ parts }) => parts.includes(verdict.id)) ?? verdict;
    groups.set(owner, { name: owner.name, pieces: [...(groups.get(owner)?.pieces ?? []), verdict] });
  }
  return [...groups.values()];
}

function reviewedPart(
  { name, pieces }: { name: string; pieces: PartVerdict[] },
  reviews: Review[],
): ReviewedPart {
  const ids = pieces.map(({ id }) => id);
  const isOnIt = ({ parts }: { parts: number[] }): boolean => parts.some((id) => ids.includes(id));
  const verdict = GRADES.find((grade) => pieces.some((piece) => piece.verdict === grade))!;
  const worst = pieces.filter((piece) => piece.verdict === verdict);
  const isAlike = pieces.every((piece) => piece.reason === worst[0].reason);
  const missed = standing(reviews, "missed").filter(isOnIt);
  const opinions = opinionsOf(
    standing(reviews, "part").filter(isOnIt),
    (review) =>
      review.decision === "reject" ||
      (ids.every((id) => review.parts.includes(id)) &&
        GRADES.indexOf(verdict) >= GRADES.indexOf(review.verdict as PartGrade) &&
        missed.every(({ id }) => id < review.id)),
  );
  const reason = isAlike
    ? worst[0].reason
    : worst.map((each) => `Piece ${each.id}: ${each.reason}`).join(" ");
  return { pieces: ids, name, verdict, reason, missed: missed.length, ...opinions };
}

function overlap([minA, maxA]: Box, [minB, maxB]: Box): boolean {
  return [0, 1].every((axis) => minA[axis] <= maxB[axis] && minB[axis] <= maxA[axis]);
}

function holds([min, max]: Box, inner: Box): boolean {
  return inner.every((corner) =>
    corner.every((mm, axis) => mm >= min[axis] - SAME_PLACE_MM && mm <= max[axis] + SAME_PLACE_MM),
  );
}
