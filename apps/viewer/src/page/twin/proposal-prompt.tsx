import type { Action } from "@bedtwin/scene";
import { type ReactNode, useId, useState } from "react";
import type { PauseView } from "../../server/api.ts";
import type { Commander } from "../data/use-command.ts";
import { number } from "../words.ts";

const WORDING: Partial<Record<Action, { asks: string; yes: string }>> = {
  recoat: { asks: "Recoat", yes: "Recoat and resume" },
  pause: { asks: "Stay paused at", yes: "Stay paused" },
  alarm: { asks: "Look into", yes: "Stay paused" },
};

interface Props {
  question: NonNullable<PauseView["question"]>;
  commander: Commander;
  /** What is shown once the operator has chosen to stay paused. */
  children: ReactNode;
}

/** Asks the operator to confirm what the monitor proposes. It is not modal, as the answer lies in the frame. */
export function ProposalPrompt({ question, commander: { send, busy }, children }: Props): ReactNode {
  const { layer, action, reason, suggestion } = question;
  const [isAnswered, setAnswered] = useState(false);
  const heading = useId();
  const wording = WORDING[action];
  if (isAnswered || !wording) return children;
  const agree = (): void =>
    action === "recoat" ? send({ action: "recoat" }, { thenResume: true }) : setAnswered(true);
  return (
    <div className="banner question" data-action={action} role="alertdialog" aria-labelledby={heading}>
      <strong id={heading}>
        {wording.asks} layer {number(layer)}?
      </strong>
      <p>
        {reason} {suggestion}
      </p>
      <div className="row">
        <button className="primary" disabled={busy} onClick={agree}>
          {wording.yes}
        </button>
        <button disabled={busy} onClick={() => send({ action: "resume" })}>
          Ignore and resume
        </button>
      </div>
    </div>
  );
}
