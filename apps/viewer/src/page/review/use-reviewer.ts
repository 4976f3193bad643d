import type { Review } from "@bedtwin/monitor";
import { useState } from "react";
import type { ReviewRequest } from "../../server/review/api.ts";
import { post } from "../data/request.ts";
import { StoredValue, useStoredValue } from "../data/stored-value.ts";
import { useTask } from "../data/use-task.ts";

const storedName = new StoredValue(localStorage, "reviewer", "");

export interface Reviewer {
  name: string;
  setName(name: string): void;
  /** It goes with the next review, and is then cleared. */
  note: string;
  setNote(note: string): void;
  /** Sends a review, after any that are on their way. Without a name it asks for one, and returns false. */
  send(request: ReviewRequest, onStored?: (undone?: Review) => void): boolean;
  error?: string;
}

export function useReviewer(buildId: number): Reviewer {
  const name = useStoredValue(storedName);
  const [note, setNote] = useState("");
  const [error, setError] = useState<string>();
  const task = useTask();
  const send: Reviewer["send"] = (request, onStored) => {
    if (!name.trim()) {
      setError("Give your name first. It is stored with each review.");
      document.getElementById("reviewer-name")?.focus();
      return false;
    }
    const sentNote = request.type === "undo" ? "" : note;
    if (sentNote) setNote("");
    setError(undefined);
    // The task forgets a failure as soon as a later review waits behind it.
    task.run(() =>
      post<{ undone?: Review }>(`review/${buildId}`, { ...request, reviewer: name, note: sentNote }).then(
        ({ undone }) => onStored?.(undone),
        ({ message }: Error) => {
          setError(`Not stored. ${message}`);
          setNote((typed) => typed || sentNote);
        },
      ),
    );
    return true;
  };
  const setName = (typed: string): void => {
    storedName.set(typed);
    setError(undefined);
  };
  return { name, setName, note, setNote, send, error };
}
