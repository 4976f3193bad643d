import type { AttemptTurn } from "@bedtwin/drills";
import type { ReactNode } from "react";
import { done } from "./words.ts";

/** What the trainee has done and the monitor has said, newest first. */
export function ActionLog({ turns, error }: { turns: AttemptTurn[]; error?: string }): ReactNode {
  const entries = turns.flatMap(({ step, input, frames }) => [
    ...(input && input.action !== "next" && input.action !== "answer"
      ? [{ layer: step, action: "continue", text: `${done(input)}.`, advice: "" }]
      : []),
    ...frames.flatMap(({ phase, help }) =>
      (help?.notify ?? []).map(({ action, reason, suggestion }) => {
        return { layer: phase === "exposure" ? step - 1 : step, action, text: reason, advice: suggestion };
      }),
    ),
  ]);
  const hasHelp = turns[0].frames[0].help !== undefined;
  return (
    <>
      <h3>
        Log <span className="muted">· the monitor’s help is {hasHelp ? "on" : "off"}</span>
      </h3>
      {error && (
        <p className="error" role="alert">
          {error}
        </p>
      )}
      <div className="drill-log" role="log">
        {entries
          .map(({ layer, action, text, advice }, at) => (
            <p key={at} data-action={action}>
              <span className="muted">{layer}</span> {text} <span className="muted">{advice}</span>
            </p>
          ))
          .reverse()}
      </div>
    </>
  );
}
