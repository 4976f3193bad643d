import type { Job } from "@bedtwin/monitor";
import { type ReactNode, useEffect, useRef } from "react";

interface Props {
  part: Job["parts"][number];
  onClose(isConfirmed: boolean): void;
}

export function ConfirmExclusion({ part, onClose }: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current!.showModal(), []);
  return (
    <dialog ref={dialog} onClose={({ currentTarget }) => onClose(currentTarget.returnValue === "exclude")}>
      <form method="dialog">
        <h2>
          Exclude part {part.id}, {part.name}?
        </h2>
        <p>The printer stops melting it and goes on with the others. This cannot be undone.</p>
        <button>Cancel</button>
        <button value="exclude" className="primary">
          Exclude part
        </button>
      </form>
    </dialog>
  );
}
