import type { BuildJob } from "@bedtwin/monitor";
import type { ReactNode } from "react";
import { Dialog } from "./dialog.tsx";

interface Props {
  onClose(isConfirmed: boolean): void;
}

export function ConfirmAbort({ onClose }: Props): ReactNode {
  return (
    <Confirm title="Abort the build?" yes="Abort build" onClose={onClose}>
      Every part that is not finished is scrap.
    </Confirm>
  );
}

export function ConfirmExclusion({ part, onClose }: Props & { part: BuildJob["parts"][number] }): ReactNode {
  return (
    <Confirm title={`Exclude part ${part.id}, ${part.name}?`} yes="Exclude part" onClose={onClose}>
      The printer stops melting it and goes on with the others.
    </Confirm>
  );
}

function Confirm({
  title,
  yes,
  onClose,
  children,
}: Props & Record<"title" | "yes" | "children", string>): ReactNode {
  return (
    <Dialog title={title} onClose={(answer) => onClose(answer === "yes")}>
      <p>{children} This cannot be undone.</p>
      <form method="dialog" className="actions">
        <button>Cancel</button>
        <button className="primary" value="yes">
          {yes}
        </button>
      </form>
    </Dialog>
  );
}
