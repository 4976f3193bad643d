import type { DrillSummary, FinishedAttempt } from "@bedtwin/drills";
import { type FormEvent, type ReactNode, useEffect, useState } from "react";
import { post, randomKey, request } from "../data/request.ts";
import { StoredValue, useStoredValue } from "../data/stored-value.ts";
import { useTask } from "../data/use-task.ts";
import { AttemptView } from "./attempt.tsx";
import { lastTrainee, rememberTrainee } from "./trainee.ts";

/** This tab's attempt. The page names it before it asks to start, so a reload finds it at any stage. */
const ownAttempt = new StoredValue<{ drill: string; id: string } | null>(
  sessionStorage,
  "bedtwin-attempt",
  null,
);

const RULES: Record<DrillSummary["kind"], string[]> = {
  quiz: [
    "Each frame shows the bed from above, with the recoater’s direction and the outline of the plan.",
    "Pinch or scroll to zoom, and drag to move. There is no clock.",
    "Answer with a button or a number key. The answers are marked at the end.",
  ],
  watch: [
    "You see each layer twice: as it was melted, and as fresh powder that waits for the laser.",
    "A part is lost once a defect is melted into three of its layers, or the blade hits it.",
    "Pause the machine to zoom in and look back. A pause is free when there is something to see.",
    "You lose points for parts that could have been kept, for acting late, and for acting without a reason.",
    "After your last layer, the build runs to its end with the settings that you left.",
  ],
};

/** A drill's briefing, and then the attempt. */
export function TakeDrill({
  drill,
  onEnd,
}: {
  drill: DrillSummary;
  onEnd(ending: FinishedAttempt): void;
}): ReactNode {
  const own = useStoredValue(ownAttempt);
  const id = own?.drill === drill.name ? own.id : undefined;
  const [whyGone, setWhyGone] = useState<string>();
  const { run, busy, error, clearError } = useTask();
  useClosingNotice(id);

  const start = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const fresh = { drill: drill.name, id: randomKey() };
    setWhyGone(undefined);
    run(async () => {
      ownAttempt.set(fresh);
      await post("drills/attempts", { ...fresh, trainee: form.get("trainee"), help: form.has("help") }).catch(
        (failure) => {
          if (ownAttempt.get() === fresh) ownAttempt.set(null);
          throw failure;
        },
      );
    });
  };
  const end = (ending: FinishedAttempt): void => {
    rememberTrainee(ending.result.trainee);
    onEnd(ending);
    ownAttempt.set(null);
  };
  const forget = (why?: string): void => {
    ownAttempt.set(null);
    setWhyGone(why);
  };

  if (id && !busy) return <AttemptView key={id} id={id} drill={drill} onEnd={end} onGone={forget} />;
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
          onChange={({ target }) => {
            rememberTrainee(target.value);
            clearError();
          }}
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
      {(error ?? whyGone) && (
        <p className="error" role="alert">
          {error ?? whyGone}
        </p>
      )}
      <div className="actions">
        <a className="button" href="#/drills">
          All drills
        </a>
        <button className="primary" disabled={busy}>
          {busy ? "Preparing the build…" : "Start"}
        </button>
      </div>
    </form>
  );
}

/** Tells the server when the page goes, so that it ends the attempt unless the page is back within moments. */
function useClosingNotice(id: string | undefined): void {
  useEffect(() => {
    if (!id) return undefined;
    const tell = (): void => {
      if (ownAttempt.get()?.id === id)
        request(`drills/attempts/${id}/closing`, { method: "POST", keepalive: true }).catch(() => {});
    };
    addEventListener("pagehide", tell);
    return () => {
      removeEventListener("pagehide", tell);
      tell();
    };
  }, [id]);
}
