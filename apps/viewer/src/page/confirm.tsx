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

export function ConfirmLeaving({ onClose }: Props): ReactNode {
  return (
    <Confirm title="Leave this attempt?" yes="Leave attempt" onClose={onClose}>
      Your trainer will see it as left unfinished.
    </Confirm>
  );
}

interface ExclusionProps extends Props {
  part: BuildJob["parts"][number];
  /** No other part is still being built. */
  isLast: boolean;
}

export function ConfirmExclusion({ part, isLast, onClose }: ExclusionProps): ReactNode {
  return (
    <Confirm title={`Exclude part ${part.id}, ${part.name}?`} yes="Exclude part" onClose={onClose}>
      {isLast
        ? "It is the last part, so the printer will have nothing left to melt."
        : "The printer stops melting it and goes on with the others."}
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
