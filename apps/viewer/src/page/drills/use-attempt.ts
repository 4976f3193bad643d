import type {
  AttemptStart,
  AttemptTurn,
  AttemptUpdate,
  DrillReply,
  FinishedAttempt,
  TraineeInput,
} from "@bedtwin/drills";
import { useMutation, useQuery } from "@tanstack/react-query";
import { type MouseEvent, useEffect, useState } from "react";
import { NoAnswerError, queryClient, request, SHORT_TIMEOUT_MS } from "../data/request.ts";

/** Each poll also tells the server that the page is still there. */
const POLL_MS = 3000;
/** An input that has had no reply for this long is taken to be held up by the network, and not by the simulation. */
const STALLED_MS = 2000;

/** An input, and how many turns there are before the one that it leads to. */
interface SentInput {
  input: TraineeInput;
  turn: number;
}

export interface AttemptState {
  /** Undefined until the server has said where the attempt stands. */
  start?: AttemptStart;
  /** Oldest first. */
  turns: AttemptTurn[];
  ending?: FinishedAttempt;
  /** The inputs that the server has yet to answer. */
  pending: TraineeInput[];
  /** The server does not answer. What is pending is sent again until it does. */
  isStalled: boolean;
  /** Why the server has refused the last input. */
  refusal?: string;
  /** Why the attempt cannot go on. */
  failure?: string;
  send(input: TraineeInput): void;
}

export interface AttemptProps {
  title: string;
  start: AttemptStart;
  attempt: AttemptState;
  onLeave(click: MouseEvent): void;
}

/**
 * Follows an attempt on the server. Each input carries the number of the turn that it answers, so a repeated request
 * counts only once.
 */
export function useAttempt(id: string): AttemptState {
  const path = `drills/attempts/${id}`;
  const known = (): AttemptUpdate => queryClient.getQueryData([path]) ?? { turns: [] };
  const merged = (from: number, { turns, ...news }: AttemptUpdate): AttemptUpdate => {
    const old = known();
    return { ...old, ...news, turns: [...old.turns, ...turns.slice(old.turns.length - from)] };
  };
  const poll = useQuery({
    queryKey: [path],
    async queryFn({ signal }) {
      const from = known().turns.length;
      return merged(from, await request(`${path}?after=${from}`, { signal, timeoutMs: SHORT_TIMEOUT_MS }));
    },
    refetchInterval: ({ state }) => state.status !== "error" && POLL_MS,
  });
  const [sent, setSent] = useState<SentInput[]>([]);
  const { mutate, error } = useMutation({
    scope: { id },
    mutationFn: ({ input, turn }: SentInput) => {
      const body = JSON.stringify({ ...input, turn });
      return request<DrillReply>(`${path}/moves`, { method: "POST", body, timeoutMs: SHORT_TIMEOUT_MS });
    },
    retry: (_, failure) => failure instanceof NoAnswerError,
    onSuccess: ({ ending, ...next }, { turn }) =>
      queryClient.setQueryData([path], merged(turn, { turns: [next], ...(ending && { ending }) })),
    onError: () => setSent([]),
  });

  const { turns, ...state } = poll.data ?? { turns: [] };
  const pending = sent.filter(({ turn }) => turn >= turns.length);
  const isOverdue = useIsOverdue(pending.at(0));
  return {
    ...state,
    turns,
    pending: pending.map(({ input }) => input),
    isStalled: isOverdue || (poll.failureCount > 1 && !poll.error),
    refusal: error?.message,
    failure: poll.error?.message,
    send(input) {
      const next = { input, turn: turns.length + pending.length };
      setSent([...pending, next]);
      mutate(next);
    },
  };
}

function useIsOverdue(oldest: SentInput | undefined): boolean {
  const [overdue, setOverdue] = useState<SentInput>();
  useEffect(() => {
    const timer = oldest && setTimeout(() => setOverdue(oldest), STALLED_MS);
    return () => clearTimeout(timer);
  }, [oldest]);
  return oldest !== undefined && overdue === oldest;
}
