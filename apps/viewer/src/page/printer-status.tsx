import { type ReactNode, useEffect, useState } from "react";
import type { BuildProgress } from "../server/api.ts";
import type { PrinterControls } from "../server/twin/api.ts";
import { ConfirmAbort } from "./confirm.tsx";
import type { Commander } from "./data/use-command.ts";
import { BuildAgain } from "./twin/build-again.tsx";
import { MachinePanel } from "./twin/machine-panel.tsx";
import { HeaderMenu } from "./twin/header-menu.tsx";
import { PredictedAndObserved } from "./twin/predicted-and-observed.tsx";
import { TwinPanel } from "./twin/twin-panel.tsx";
import { number, STATES } from "./words.ts";

interface Props {
  progress: BuildProgress;
  controls?: PrinterControls;
  commander: Commander;
}

/** The printer's state, and the buttons that change it. */
export function PrinterStatusBar({ progress, controls, commander }: Props): ReactNode {
  const { id, state, job, lastExposedLayer, controllable } = progress;
  useEffect(() => {
    document.title = `${STATES[state]} · ${job.name} · bedtwin`;
  }, [state, job.name]);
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
      {controls?.isSavable && !progress.live && <BuildAgain id={id} commander={commander} />}
      {controls?.isSavable && !progress.live && (
        <PredictedAndObserved id={id} layersBuilt={lastExposedLayer} />
      )}
      {!progress.live && (
        <a
          className="button"
          href={`#/review/${id}/export`}
          title="The report, its tables, an archive and the volume"
        >
          Report
        </a>
      )}
      {controllable && controls?.twin && (
        <HeaderMenu name="Faults">
          <TwinPanel progress={progress} />
        </HeaderMenu>
      )}
      {controllable && (
        <>
          <HeaderMenu name="Machine">
            <MachinePanel progress={progress} commander={commander} onAbort={() => setAborting(true)} />
          </HeaderMenu>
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
