import type { ReactNode } from "react";
import { Dialog } from "./dialog.tsx";

export function ConfirmAbort({ onClose }: { onClose(isConfirmed: boolean): void }): ReactNode {
  return (
    <Dialog title="Abort the build?" onClose={(answer) => onClose(answer === "abort")}>
      <p>Every part that is not finished is scrap. This cannot be undone.</p>
      <form method="dialog" className="actions">
        <button>Cancel</button>
        <button className="primary" value="abort">
          Abort build
        </button>
      </form>
    </Dialog>
  );
}
