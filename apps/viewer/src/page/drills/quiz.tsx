import type { Sign } from "@bedtwin/drills";
import { type ReactNode, useState } from "react";
import { Keys } from "../settings/keys.tsx";
import { PHASES } from "../words.ts";
import { Bed, Outline } from "./bed.tsx";
import { OrderButton } from "./order-button.tsx";
import type { AttemptProps } from "./use-attempt.ts";
import { signName } from "./words.ts";

export function QuizView({ title, start, attempt, onLeave }: AttemptProps): ReactNode {
  const { turns, pending, isStalled, refusal, send } = attempt;
  const [showsPlan, setShowsPlan] = useState(true);
  const { step, frames } = turns.at(-1)!;
  const [{ help, ...frame }] = frames;
  const isBusy = pending.length > 0;
  const answer = (sign: Sign): void => (isBusy ? undefined : send({ action: "answer", sign }));
  const shortcuts = start.choices.slice(0, 9).map((sign, at) => {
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
          Frame {step} of {start.steps[1]}
        </span>
        <progress aria-label="Answered" value={step - 1} max={start.steps[1]} />
        <Keys shortcuts={shortcuts} />
        <a className="button" href="#/drills" onClick={onLeave}>
          Leave
        </a>
      </div>
      <div className="drill-single">
        <Bed
          key={step}
          bed={start}
          frame={frame}
          title={PHASES[frame.phase]}
          showsPlan={showsPlan}
          defects={help?.defects}
        />
        <div className="drill-stack">
          <h3>What does this frame show?</h3>
          <div className="drill-orders">
            {start.choices.map((sign, at) => (
              <OrderButton key={sign} disabled={isBusy} onPress={() => answer(sign)}>
                {signName(sign)} {at < 9 && <kbd aria-hidden>{at + 1}</kbd>}
              </OrderButton>
            ))}
          </div>
          <Outline of="plan" isOn={showsPlan} onChange={setShowsPlan} />
          {help && (
            <p className="panel">
              <span className="muted">The monitor sees: </span>
              {help.judged ? found.join(", ") || signName("nothing") : help.reason}
            </p>
          )}
          {(isStalled || refusal) && (
            <p className="error" role="alert">
              {isStalled ? "Waiting for the server. Nothing is lost." : refusal}
            </p>
          )}
        </div>
      </div>
    </div>
  );
}
