import type { DrillSummary, Ending } from "@bedtwin/drills";
import { type FormEvent, type ReactNode, useState } from "react";
import { post } from "../data/request.ts";
import { Quiz } from "./quiz.tsx";
import { lastTrainee, rememberTrainee } from "./trainee.ts";
import type { StartedAttempt } from "./use-attempt.ts";
import { Watch } from "./watch.tsx";

const RULES: Record<DrillSummary["kind"], string[]> = {
  quiz: [
    "Each frame shows the bed from above, with the recoater’s direction and the outline of the plan.",
    "Scroll to zoom, and drag to move. There is no clock.",
    "Answer with a click or a number key. The answers are marked at the end.",
  ],
  watch: [
    "You see each layer twice: as it was melted, and as fresh powder that waits for the laser.",
    "A part is lost once a defect is melted into three of its layers, or the blade hits it.",
    "Pause the machine to zoom in and look back. A pause is free when there is something to see.",
    "You lose points for parts that could have been kept, for acting late, and for acting without a reason.",
    "When your watch ends, the build runs on as you left it.",
  ],
};

/** A drill's briefing, and then the attempt. */
export function Take({ drill, onEnd }: { drill: DrillSummary; onEnd(ending: Ending): void }): ReactNode {
  const [started, setStarted] = useState<StartedAttempt>();
  const [state, setState] = useState<{ isBusy?: boolean; error?: string }>({});

  const start = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const body = { drill: drill.name, trainee: form.get("trainee"), help: form.has("help") };
    setState({ isBusy: true });
    post<StartedAttempt>("drills/attempts", body).then(setStarted, (error) =>
      setState({ error: error.message }),
    );
  };
  const end = (ending: Ending): void => {
    rememberTrainee(ending.result.trainee);
    onEnd(ending);
  };

  if (started) {
    const Attempt = drill.kind === "quiz" ? Quiz : Watch;
    return <Attempt title={drill.title} started={started} onEnd={end} />;
  }
  return (
    <form className="drill-briefing panel" onSubmit={start}>
      <h2>{drill.title}</h2>
      <p>{drill.brief}</p>
      <ul className="muted">
        {RULES[drill.kind].map((rule) => (
          <li key={rule}>{rule}</li>
        ))}
      </ul>
      <label className="field">
        Your name
        <input
          name="trainee"
          defaultValue={lastTrainee()}
          required
          maxLength={60}
          autoComplete="off"
          autoFocus
        />
      </label>
      <label className="row">
        <input type="checkbox" name="help" /> With the monitor’s help
        <span className="muted">(it advises, and can be wrong)</span>
      </label>
      {state.error && (
        <p className="error" role="alert">
          {state.error}
        </p>
      )}
      <div className="actions">
        <a className="button" href="#/drills">
          All drills
        </a>
        <button className="primary" disabled={state.isBusy}>
          {state.isBusy ? "Preparing the build…" : "Start"}
        </button>
      </div>
    </form>
  );
}
