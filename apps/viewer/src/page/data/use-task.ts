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

/** Follows something that the user has set going. It is busy until every poll has shown what came of it. */
export function useTask(): UserAction {
  const { mutate, isPending, error, reset } = useMutation({
    scope: { id: useId() },
    mutationFn: (work: () => Promise<unknown>) => work().then(pollNow),
    onError: () => void pollNow(),
  });
  return { run: mutate, busy: isPending, error: error?.message, clearError: () => void (error && reset()) };
}

function pollNow(): Promise<void> {
  return queryClient.refetchQueries({
    predicate: ({ observers }) => observers.some(({ options }) => options.refetchInterval),
  });
}
