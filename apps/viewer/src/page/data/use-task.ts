import { useMutation } from "@tanstack/react-query";
import { queryClient } from "./request.ts";

export interface TaskState {
  busy: boolean;
  /** Why the last one failed. */
  error?: string;
  clearError(): void;
}

/** Follows something that the user has set going. It is busy until every poll has shown what came of it. */
export function useTask(): TaskState & { run(work: () => Promise<unknown>): void } {
  const { mutate, isPending, error, reset } = useMutation({
    mutationFn: (work: () => Promise<unknown>) => work().then(pollNow),
    onError: () => void pollNow(),
  });
  return { run: mutate, busy: isPending, error: error?.message, clearError: () => error && reset() };
}

function pollNow(): Promise<void> {
  return queryClient.refetchQueries({
    predicate: ({ observers }) => observers.some(({ options }) => options.refetchInterval),
  });
}
