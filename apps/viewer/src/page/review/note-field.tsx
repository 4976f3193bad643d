import type { ReactNode } from "react";
import type { Reviewer } from "./use-reviewer.ts";

/** Enter or Escape hands the keyboard back to the shortcuts. */
export function NoteField({ reviewer: { note, setNote } }: { reviewer: Reviewer }): ReactNode {
  return (
    <input
      id="review-note"
      aria-label="Note"
      placeholder="Note for your next decision"
      maxLength={2000}
      value={note}
      onChange={({ target }) => setNote(target.value)}
      onKeyDown={({ key, currentTarget }) => ["Enter", "Escape"].includes(key) && currentTarget.blur()}
    />
  );
}

export function focusNote(): void {
  document.getElementById("review-note")!.focus();
}
