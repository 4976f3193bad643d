import { useMutation } from "@tanstack/react-query";
import { useId } from "react";
import { queryClient } from "./request.ts";

export interface UserAction {
  /** Work that is given while it is busy waits its turn. */
  run(work: () => Promise<unknown>): void;
  busy: boolean;
  /** Why the last work failed. */
  error?: string;
  clearError(): void;
}

/**
 * Tracks an action that the user has started. It stays busy until the page's polled data has been refreshed with the
 * result.
 */
export function useTask(): UserAction {
  const { mutate, isPending, error, reset } = useMutation({
    scope: { id: useId() },
    mutationFn: (work: () => Promise<unknown>) => work().then(pollNow),
    onError: () => void pollNow(),
  });
  return { run: mutate, busy: isPending, error: error?.message, clearError: () => void (error && reset()) };
}

export function pollNow(): Promise<void> {
  return queryClient.refetchQueries({
    predicate: ({ observers }) => observers.some(({ options }) => options.refetchInterval),
  });
}
