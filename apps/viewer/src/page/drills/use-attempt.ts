import type { Ending, Move, Opening, DrillReply, Turn } from "@bedtwin/drills";
import { useEffect, useEffectEvent, useState } from "react";
import { post, request } from "../data/request.ts";

/** Well within the silence that the server allows, even in a tab whose timers are slowed. */
const PULSE_MS = 20_000;

export type StartedAttempt = Opening & { id: string };

export interface AttemptProps {
  title: string;
  started: StartedAttempt;
  onEnd(ending: Ending): void;
}

export interface AttemptState {
  /** Oldest first, each with the move that led to it. */
  turns: (Turn & { move?: Move })[];
  /** The moves that the server has yet to answer. */
  pending: Move[];
  error?: string;
  send(move: Move): void;
}

/** Sends a trainee's moves one at a time, and tells the server when the page is left. */
export function useAttempt({ started, onEnd }: AttemptProps): AttemptState {
  const path = `drills/attempts/${started.id}`;
  const [state, setState] = useState<Omit<AttemptState, "send">>({ turns: [started.turn], pending: [] });
  const end = useEffectEvent(onEnd);
  const [move] = state.pending;

  useEffect(() => {
    if (!move) return undefined;
    let isWanted = true;
    post<DrillReply>(`${path}/moves`, move).then(
      ({ ending, ...turn }) => {
        if (ending && isWanted) end(ending);
        else
          setState(({ turns, pending }) => ({
            turns: [...turns, { ...turn, move }],
            pending: pending.slice(1),
          }));
      },
      (error) => setState(({ turns }) => ({ turns, pending: [], error: error.message })),
    );
    return () => void (isWanted = false);
  }, [path, move]);

  useEffect(() => {
    // If these fail, so will the next move, which says why.
    const tell = (what: "pulse" | "leave"): void =>
      void request(`${path}/${what}`, { method: "POST", keepalive: true }).catch(() => {});
    const leave = (): void => tell("leave");
    const pulse = setInterval(() => tell("pulse"), PULSE_MS);
    addEventListener("pagehide", leave);
    return () => {
      clearInterval(pulse);
      removeEventListener("pagehide", leave);
      leave();
    };
  }, [path]);

  return {
    ...state,
    send: (next) => setState(({ turns, pending }) => ({ turns, pending: [...pending, { ...next }] })),
  };
}
