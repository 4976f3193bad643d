import type { ReactNode } from "react";
import type { BuildProgress } from "../server/api.ts";
import type { PrinterControls } from "../server/twin/api.ts";
import type { Commander } from "./data/use-command.ts";
import { ProposalPrompt } from "./twin/proposal-prompt.tsx";
import { number, STATES } from "./words.ts";

interface Props {
  progress: BuildProgress;
  controls?: PrinterControls;
  commander: Commander;
  /** Why the server cannot be reached. */
  lost?: string;
  children: ReactNode;
}

/** Says why a build is not going on. */
export function BuildStateBanner({ progress, controls, commander, lost, children }: Props): ReactNode {
  const { state, job, lastLayer, printer, pause, controllable } = progress;
  const halt = !["building", "completed", "recorded"].includes(state) && (
    <p className="banner" data-state={state} role="alert">
      <strong>
        {STATES[state]} at layer {number(lastLayer)}
      </strong>
      {reasonOf(progress, lost ?? controls?.failure)}
    </p>
  );
  const isPlateEmpty = job.parts.length > 0 && job.parts.every(({ id }) => printer.excluded.includes(id));
  return (
    <div className="banners">
      {pause?.question ? (
        <ProposalPrompt
          key={JSON.stringify(printer.pausedAt)}
          question={pause.question}
          commander={commander}
        >
          {halt}
        </ProposalPrompt>
      ) : (
        halt
      )}
      {controllable && isPlateEmpty && (
        <p className="banner" data-action="alarm" role="alert">
          <strong>Every part is excluded</strong>
          The printer has nothing left to melt.
          <button disabled={commander.busy} onClick={() => commander.send({ action: "abort" })}>
            Abort build
          </button>
        </p>
      )}
      {children}
      {commander.error && (
        <p className="banner" data-state="crashed" role="alert">
          <strong>The command failed</strong>
          {commander.error}
          <button onClick={commander.clearError}>Dismiss</button>
        </p>
      )}
    </div>
  );
}

function reasonOf({ state, printer, pause }: BuildProgress, failure?: string | null): string {
  if (state === "interrupted") return failure ?? "The monitor left before the build ended.";
  if (state === "disconnected")
    return `${failure ?? "The monitor has lost the printer."} This is the last that was heard.`;
  return pause?.reason ?? printer.reason;
}
