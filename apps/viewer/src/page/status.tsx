import { type ReactNode, useEffect, useState } from "react";
import type { Progress } from "../server/api.ts";
import type { Controls } from "../server/twin/api.ts";
import { ConfirmAbort } from "./confirm-abort.tsx";
import { type Commander, useCommand } from "./data/use-command.ts";
import { MachinePanel } from "./twin/machine-panel.tsx";
import { Menu } from "./twin/menu.tsx";
import { Question } from "./twin/question.tsx";
import { TwinPanel } from "./twin/twin-panel.tsx";
import { usePolled } from "./twin/use-polled.ts";
import { number, STATES } from "./words.ts";

/** The printer's state, and the buttons that change it. */
export function Status({ progress, commander }: { progress: Progress; commander: Commander }): ReactNode {
  const { id, state, job, lastExposedLayer, controllable } = progress;
  useEffect(() => {
    document.title = `${STATES[state]} · ${job.name} · bedtwin`;
  }, [state, job.name]);
  const controls = useControls(progress);
  const [isAborting, setAborting] = useState(false);
  const isPaused = state === "paused";
  return (
    <div className="status">
      {state !== "recorded" && (
        <span className="built">
          {number(lastExposedLayer)} of {number(job.layerCount)} built
        </span>
      )}
      <span className="state" data-state={state} role="status" aria-label="State">
        {STATES[state]}
      </span>
      {controls?.isSavable && (
        <a
          className="button"
          href={`api/builds/${id}/scenario`}
          download
          title="The scenario, with every fault and action so far"
        >
          Save
        </a>
      )}
      {controllable && controls?.twin && (
        <Menu name="Faults">
          <TwinPanel progress={progress} />
        </Menu>
      )}
      {controllable && (
        <>
          <Menu name="Machine">
            <MachinePanel progress={progress} commander={commander} onAbort={() => setAborting(true)} />
          </Menu>
          <button
            className={isPaused ? "run primary" : "run"}
            disabled={commander.busy}
            onClick={() => commander.send({ action: isPaused ? "resume" : "pause" })}
          >
            {isPaused ? "Resume" : "Pause"}
          </button>
        </>
      )}
      {isAborting && (
        <ConfirmAbort
          onClose={(isConfirmed) => {
            setAborting(false);
            if (isConfirmed) commander.send({ action: "abort" });
          }}
        />
      )}
    </div>
  );
}

/** They change only with the printer's state, or when a paused one has spread a layer again. */
function useControls({ id, state, printer }: Progress): Controls | undefined {
  const isLive = state === "building" || state === "paused";
  return usePolled<Controls>(`builds/${id}/controls`, isLive ? 2000 : 60_000, state + printer.reason).value;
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
  const [controls, commander] = [useControls(progress), useCommand(progress.id)];
  const question = state === "paused" && controls?.question;
  const failure = refused ?? commander.error;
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
      {failure && (
        <p className="banner" data-state="crashed" role="alert">
          <strong>The command failed</strong>
          {failure}
        </p>
      )}
    </div>
  );
}
