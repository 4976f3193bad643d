import type { DrillSummary, FinishedAttempt } from "@bedtwin/drills";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { ConfirmLeaving } from "../confirm.tsx";
import { post } from "../data/request.ts";
import { Notice } from "../header.tsx";
import { navigate } from "../route.ts";
import { QuizView } from "./quiz.tsx";
import { useAttempt } from "./use-attempt.ts";
import { WatchView } from "./watch.tsx";

interface Props {
  id: string;
  drill: DrillSummary;
  onEnd(ending: FinishedAttempt): void;
  /** The trainee has left, or the server no longer has the attempt. */
  onGone(why?: string): void;
}

/** An attempt that is under way on the server. */
export function AttemptView({ id, drill, onEnd, onGone }: Props): ReactNode {
  const attempt = useAttempt(id);
  const { start, ending, failure, refusal, turns, isStalled } = attempt;
  const conclude = useEffectEvent(() =>
    ending ? onEnd(ending) : failure && onGone(start && (refusal ?? failure)),
  );
  useEffect(() => void conclude(), [ending, failure]);
  const isOver = ending !== undefined || turns.at(-1)?.isOver;
  const [destination, setDestination] = useLinkClicks(start !== undefined && !isOver);
  const leave = (address: string): void => {
    // If this is lost, the server ends the attempt once the page has been silent for long enough.
    post(`drills/attempts/${id}/leave`, {}).catch(() => {});
    onGone();
    navigate(address);
  };

  if (!start || isOver)
    return (
      <Notice
        title={
          isStalled ? "Waiting for the server…" : isOver ? "Marking your attempt…" : "Preparing the build…"
        }
      />
    );
  const Screen = drill.kind === "quiz" ? QuizView : WatchView;
  return (
    <>
      <Screen
        title={drill.title}
        start={start}
        attempt={attempt}
        onLeave={(click) => {
          click.preventDefault();
          leave("/drills");
        }}
      />
      {destination !== undefined && (
        <ConfirmLeaving
          onClose={(isConfirmed) => (isConfirmed ? leave(destination) : setDestination(undefined))}
        />
      )}
    </>
  );
}

/** While it is on, a link to another page is not followed, and its address is given instead. */
function useLinkClicks(isOn: boolean): [address: string | undefined, set: (address?: string) => void] {
  const [address, setAddress] = useState<string>();
  useEffect(() => {
    if (!isOn) return undefined;
    const hold = (event: MouseEvent): void => {
      const link = (event.target as Element).closest<HTMLAnchorElement>('a[href^="#"]');
      if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      setAddress(link.hash.slice(1));
    };
    addEventListener("click", hold);
    return () => removeEventListener("click", hold);
  }, [isOn]);
  return [address, setAddress];
}
