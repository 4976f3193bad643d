import type { Review } from "@bedtwin/monitor";
import { useEffect, useState } from "react";
import type { BuildReview, ReviewRequest } from "../../server/review/api.ts";
import { StoredValue, useStoredValue } from "../data/stored-value.ts";
import { queueReview, refusedReview, sendReviews, unsentReviews } from "./unsent-reviews.ts";

/** Each tab keeps its own name, and a new tab starts with the last one that was typed. */
const lastName = new StoredValue(localStorage, "reviewer", "");
const storedName = new StoredValue(sessionStorage, "reviewer", lastName.get());
const storedNote = new StoredValue(sessionStorage, "review-note", "");

export interface Reviewer {
  name: string;
  setName(name: string): void;
  /** It goes with the next review, and is then cleared. */
  note: string;
  setNote(note: string): void;
  /** Sends a review, after any that are on their way. Without a name it asks for one, and returns false. */
  send(request: ReviewRequest, onStored?: (undone?: Review) => void): boolean;
  /** Those of this build that are on their way. */
  unsent: ReviewRequest[];
  error?: string;
}

export function useReviewer({ id, run }: BuildReview): Reviewer {
  const [name, note] = [useStoredValue(storedName), useStoredValue(storedNote)];
  const [unsent, refused] = [useStoredValue(unsentReviews), useStoredValue(refusedReview)];
  const [lacksName, setLacksName] = useState(false);
  useEffect(() => {
    storedName.set(storedName.get());
    void sendReviews();
  }, []);
  const send: Reviewer["send"] = (request, onStored) => {
    if (!name.trim()) {
      setLacksName(true);
      document.getElementById("reviewer-name")?.focus();
      return false;
    }
    const sentNote = request.type === "undo" ? "" : note;
    if (sentNote) storedNote.set("");
    queueReview({ buildId: id, request: { ...request, run, reviewer: name, note: sentNote } }, onStored);
    return true;
  };
  const lostNote = refused?.request.note ? ` Its note was: ${refused.request.note}` : "";
  return {
    name,
    setName: (typed) => [storedName, lastName].forEach((stored) => stored.set(typed)),
    note,
    setNote: (typed) => storedNote.set(typed),
    send,
    unsent: unsent.filter(({ buildId }) => buildId === id).map(({ request }) => request),
    error:
      lacksName && !name.trim()
        ? "Give your name first. It is stored with each review."
        : refused && `A review of build ${refused.buildId} was not stored. ${refused.reason}${lostNote}`,
  };
}
