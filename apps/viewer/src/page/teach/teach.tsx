import type { ReactNode } from "react";
import type { TeachingProgress, TeachingState } from "../../server/teach/api.ts";
import { post } from "../data/request.ts";
import { useServer } from "../data/use-server.ts";
import { useTask } from "../data/use-task.ts";
import { Notice } from "../header.tsx";
import { withFieldNames } from "./field-names.ts";
import { ModelList } from "./model-list.tsx";
import { SourceForm } from "./source-form.tsx";
import "./teach.css";

const POLL_MS = 1000;

const STAGES: Record<TeachingProgress["stage"], string> = {
  reading: "Reading the frames and fitting their look",
  learning: "Learning",
  scoring: "Scoring old against new",
  campaign: "Running the quick campaign",
};

export function TeachPage(): ReactNode {
  const { value: state, error } = useServer<TeachingState>("teach", POLL_MS);
  const stopping = useTask();
  if (!state) return <Notice title={error ?? "Loading…"} />;
  const { running, failure } = state;
  return (
    <div className="teach">
      <section>
        <h2>Teach the monitor your machine</h2>
        <SourceForm isBusy={running !== null} />
        {running && (
          <div className="teach-progress" role="status">
            <p>
              {STAGES[running.stage]}
              {running.total !== undefined && `: ${running.done} of ${running.total}`}
            </p>
            <progress aria-label="Teaching" value={running.done} max={running.total} />
            <button disabled={stopping.busy} onClick={() => stopping.run(() => post("teach/stop", {}))}>
              Stop
            </button>
            <p className="muted">{running.notes.map(withFieldNames).join(" ")}</p>
          </div>
        )}
        <p className="error" role="alert">
          {error ?? stopping.error ?? (failure && withFieldNames(failure))}
        </p>
      </section>
      <ModelList state={state} />
    </div>
  );
}
