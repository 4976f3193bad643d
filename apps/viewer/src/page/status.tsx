import { type ReactNode, useEffect } from "react";
import type { Progress } from "../server/api.ts";
import type { Commander } from "./data/use-command.ts";
import { number, STATES } from "./words.ts";

/** The printer's state, and the buttons that change it. */
export function Status({ progress, commander }: { progress: Progress; commander: Commander }): ReactNode {
  const { state, job, lastLayer, lastExposedLayer, controllable } = progress;
  useEffect(() => {
    document.title = `${STATES[state]} · ${job.name} · bedtwin`;
  }, [state, job.name]);
  const isPaused = state === "paused";
  return (
    <div className="status">
      <span className="built">
        {number(lastExposedLayer)} of {number(job.layerCount)} built
      </span>
      <span className="state" data-state={state} role="status" aria-label="State">
        {STATES[state]}
      </span>
      {controllable && isPaused && lastLayer > lastExposedLayer && (
        <button disabled={commander.busy} onClick={() => commander.send({ action: "recoat" })}>
          Recoat
        </button>
      )}
      {controllable && (
        <button
          className={isPaused ? "primary" : undefined}
          disabled={commander.busy}
          onClick={() => commander.send({ action: isPaused ? "resume" : "pause" })}
        >
          {isPaused ? "Resume" : "Pause"}
        </button>
      )}
    </div>
  );
}

interface BannerProps {
  progress: Progress;
  /** Why the server cannot be reached. */
  lost?: string;
  /** Why the last command failed. */
  refused?: string;
  children: ReactNode;
}

/** Says why a build is not going on. */
export function Banner({ progress, lost, refused, children }: BannerProps): ReactNode {
  const { state, lastLayer, printer } = progress;
  const silence = progress.live
    ? "The monitor has lost the printer."
    : "The monitor left before the build ended.";
  const reason =
    state === "disconnected" ? `${lost ?? silence} This is the last that was heard.` : printer.reason;
  return (
    <div className="banners">
      {state !== "building" && state !== "completed" && (
        <p className="banner" data-state={state} role="alert">
          <strong>
            {STATES[state]} at layer {number(lastLayer)}
          </strong>
          {reason}
        </p>
      )}
      {children}
      {refused && (
        <p className="banner" data-state="crashed" role="alert">
          <strong>The command failed</strong>
          {refused}
        </p>
      )}
    </div>
  );
}
