import { few } from "@bedtwin/scene";
import type { Review } from "../store/reviews.ts";
import type { History } from "./history.ts";
import { capital, DECISIONS, kindName, operatorText, PHASE_NAMES } from "./words.ts";

export interface LogEntry {
  /** ISO 8601, in UTC. */
  at: string;
  role: "monitor" | "operator" | "reviewer";
  /** Only reviewers give one. */
  name?: string;
  layer?: number;
  text: string;
  note?: string;
  /** The id of the review, if it can be undone. */
  undoable?: number;
  isUndone?: boolean;
}

/** Who did what and when, oldest first. */
export function buildLog(history: History, reviews: readonly Review[]): LogEntry[] {
  const entries = [
    ...history.notices.map(({ at, layer, id, action, reason }): LogEntry => ({
      at,
      role: "monitor",
      layer,
      text: `Incident ${id} (${action}): ${reason}`,
    })),
    ...history.actions.map((each): LogEntry => ({
      at: each.at,
      role: "operator",
      layer: each.layer,
      text: operatorText(each),
    })),
    ...reviewEntries(history.build.id, reviews),
  ];
  return entries.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

export function reviewEntries(buildId: number, reviews: readonly Review[]): LogEntry[] {
  const texts = new Map<number, string>();
  return reviews.map((review) => {
    const { id, at, reviewer, note, isUndone } = review;
    const text = review.type === "undo" ? `Undid: ${texts.get(review.review)}` : reviewText(review, buildId);
    texts.set(id, text);
    const layer = "moment" in review ? review.moment.layer : undefined;
    const undoable = isUndone || review.type === "undo" ? undefined : id;
    return { at, role: "reviewer", name: reviewer, layer, text, note, undoable, isUndone };
  });
}

function reviewText(review: Exclude<Review, { type: "undo" }>, buildId: number): string {
  switch (review.type) {
    case "incident": {
      const { incident, decision, kind } = review;
      const whose = review.buildId === buildId ? "" : ` of build ${review.buildId}`;
      const newKind = kind ? ` as ${kindName(kind).toLowerCase()}` : "";
      return `${capital(DECISIONS[decision])} incident ${incident.id}${whose} (${kindName(incident.kind).toLowerCase()})${newKind}`;
    }
    case "part":
      return `${capital(DECISIONS[review.decision])} ${partsText(review.parts)} (the monitor said ${review.verdict})`;
    case "join":
      return `${review.parts.length > 1 ? "Joined" : "Named"} ${partsText(review.parts)} as “${review.name}”`;
    case "missed":
      return `Added a missed defect (${kindName(review.kind).toLowerCase()}) ${PHASE_NAMES[review.moment.phase]}`;
    case "metal":
      return review.isMetal ? "Added metal to the mask" : "Removed metal from the mask";
    case "zone":
      return "Marked a zone to ignore";
  }
}

function partsText(ids: number[]): string {
  return `${ids.length > 1 ? "parts" : "part"} ${few(ids, 12)}`;
}
