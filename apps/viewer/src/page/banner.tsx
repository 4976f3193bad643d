import type { ReactNode } from "react";
import type { BuildProgress } from "../server/api.ts";
import type { PrinterControls } from "../server/twin/api.ts";
import type { Commander } from "./data/use-command.ts";
import { Question } from "./twin/question.tsx";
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
export function Banner({ progress, controls, commander, lost, children }: Props): ReactNode {
  const { state, live, lastLayer, printer } = progress;
  const silence = live ? "The monitor has lost the printer." : "The monitor left before the build ended.";
  const reason =
    state === "disconnected"
      ? `${lost ?? controls?.failure ?? silence} This is the last that was heard.`
      : printer.reason;
  const question = state === "paused" && controls?.question;
  const halt = !["building", "completed", "recorded"].includes(state) && (
    <p className="banner" data-state={state} role="alert">
      <strong>
        {STATES[state]} at layer {number(lastLayer)}
      </strong>
      {reason}
    </p>
  );
  return (
    <div className="banners">
      {question ? (
        <Question
          key={`${question.layer} ${question.phase} ${question.attempt}`}
          question={question}
          commander={commander}
        >
          {halt}
        </Question>
      ) : (
        halt
      )}
      {children}
      {commander.error && (
        <p className="banner" data-state="crashed" role="alert">
          <strong>The command failed</strong>
          {commander.error}
        </p>
      )}
    </div>
  );
}
