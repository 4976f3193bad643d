import type { Sign } from "@bedtwin/drills";
import { type ReactNode, useState } from "react";
import { Keys } from "../settings/keys.tsx";
import { PHASES } from "../words.ts";
import { Bed, Outline } from "./bed.tsx";
import { type AttemptProps, useAttempt } from "./use-attempt.ts";
import { signName } from "./words.ts";

export function Quiz(props: AttemptProps): ReactNode {
  const { title, started } = props;
  const { turns, pending, error, send } = useAttempt(props);
  const [showsPlan, setShowsPlan] = useState(true);
  const { step, sights } = turns.at(-1)!;
  const [{ help, ...frame }] = sights;
  const isBusy = pending.length > 0;
  const answer = (sign: Sign): void => (isBusy ? undefined : send({ action: "answer", sign }));
  const shortcuts = started.choices.slice(0, 9).map((sign, at) => {
    return {
      keys: { [at + 1]: ({ repeat }: KeyboardEvent) => repeat || answer(sign) },
      does: signName(sign),
    };
  });
  const found = [...new Set(help?.defects.map(({ kind }) => signName(kind)))];

  return (
    <div className="drill-screen">
      <div className="drill-bar">
        <h2>{title}</h2>
        <span role="status">
          Frame {step} of {started.steps[1]}
        </span>
        <progress aria-label="Answered" value={step - 1} max={started.steps[1]} />
        <Keys shortcuts={shortcuts} />
        <a className="button" href="#/drills">
          Leave
        </a>
      </div>
      <div className="drill-single">
        <Bed
          key={step}
          bed={started}
          frame={frame}
          title={PHASES[frame.phase]}
          showsPlan={showsPlan}
          defects={help?.defects}
        />
        <div className="drill-stack">
          <h3>What does this frame show?</h3>
          {started.choices.map((sign, at) => (
            <button key={sign} className="drill-order" disabled={isBusy} onClick={() => answer(sign)}>
              {signName(sign)} {at < 9 && <small aria-hidden>{at + 1}</small>}
            </button>
          ))}
          <Outline of="plan" isOn={showsPlan} onChange={setShowsPlan} />
          {help && (
            <p className="panel">
              <span className="muted">The monitor sees: </span>
              {help.judged ? found.join(", ") || signName("nothing") : help.reason}
            </p>
          )}
          {error && (
            <p className="error" role="alert">
              {error}
            </p>
          )}
        </div>
      </div>
    </div>
  );
}
