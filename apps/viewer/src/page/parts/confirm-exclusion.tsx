import type { Job } from "@bedtwin/monitor";
import type { ReactNode } from "react";
import { Dialog } from "../dialog.tsx";

interface Props {
  part: Job["parts"][number];
  onClose(isConfirmed: boolean): void;
}

export function ConfirmExclusion({ part, onClose }: Props): ReactNode {
  return (
    <Dialog
      title={`Exclude part ${part.id}, ${part.name}?`}
      onClose={(answer) => onClose(answer === "exclude")}
    >
      <p>The printer stops melting it and goes on with the others. This cannot be undone.</p>
      <form method="dialog" className="actions">
        <button>Cancel</button>
        <button value="exclude" className="primary">
          Exclude part
        </button>
      </form>
    </Dialog>
  );
}
