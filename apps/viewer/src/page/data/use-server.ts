import { skipToken, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { request, SHORT_TIMEOUT_MS } from "./request.ts";

export interface ServerValue<T> {
  /** The last reply, which stays while the server does not answer. */
  value?: T;
  /** Why the last request failed. */
  error?: string;
}

/** What the server says at a path: once, or every `everyMs`. A null path asks nothing. */
export function useServer<T>(path: string | null, everyMs?: number): ServerValue<T> {
  const timeoutMs = everyMs && SHORT_TIMEOUT_MS;
  return serverValueOf(
    useQuery({
      queryKey: [path],
      queryFn: path === null ? skipToken : ({ signal }) => request<T>(path, { signal, timeoutMs }),
      ...(everyMs && { refetchInterval: everyMs, retry: true }),
    }),
  );
}

export function serverValueOf<T>({ data, failureReason }: UseQueryResult<T>): ServerValue<T> {
  return { value: data, error: failureReason?.message };
}
