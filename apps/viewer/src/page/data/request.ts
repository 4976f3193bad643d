import { MutationObserver, notifyManager, QueryClient } from "@tanstack/react-query";

/** The request or its reply was lost, so nothing is known about what the server did. */
export class NoAnswerError extends Error {
  /** The connection stayed open, so the server may still be working on it. */
  readonly isTimeout: boolean;

  constructor(cause?: unknown) {
    super("The viewer's server does not answer.", { cause });
    this.isTimeout = cause instanceof DOMException && cause.name === "TimeoutError";
  }
}

/** After this long without a reply, a poll or an order is sent again. */
export const SHORT_TIMEOUT_MS = 8000;
/** Other requests may have the server draw or explain a frame. */
const LONG_TIMEOUT_MS = 120_000;
const TOO_MANY_REQUESTS = 429;
const MAX_POST_FAILURES = 6;

const retryDelay = (failures: number): number => Math.min(1000, 100 * 2 ** failures);

// By default each reply would wait for a timer before it is shown, and browsers slow timers down.
notifyManager.setScheduler(queueMicrotask);

// The server is usually on this machine, so the browser's being offline says nothing about it.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: "always",
      gcTime: 0,
      retry: (_, error) => error instanceof NoAnswerError,
      retryDelay,
      refetchOnWindowFocus: false,
      refetchIntervalInBackground: true,
    },
    mutations: { networkMode: "always", gcTime: 0, retryDelay },
  },
});

/** One request to `api/PATH`. It throws a `NoAnswerError`, or an error with the server's reason for refusing. */
export async function request<T>(
  path: string,
  { timeoutMs = LONG_TIMEOUT_MS, signal, ...init }: RequestInit & { timeoutMs?: number } = {},
): Promise<T> {
  const limits = AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(signal ? [signal] : [])]);
  // A reply that is not JSON is a proxy's error page.
  const [response, body] = await fetch(`api/${path}`, { ...init, signal: limits })
    .then(async (reply) => [reply, await reply.json()] as const)
    .catch((cause: unknown) => {
      throw new NoAnswerError(limits.reason ?? cause);
    });
  if (response.status === TOO_MANY_REQUESTS) throw new NoAnswerError();
  if (!response.ok) throw new Error(body.error);
  return body;
}

/**
 * Sends JSON or a file, and sends it again if no answer comes. Every copy has the same `Idempotency-Key`, so the
 * server acts once. It gives up when the server cannot be reached for a few seconds.
 */
export function post<T>(path: string, content: unknown): Promise<T> {
  const init = {
    method: "POST",
    headers: { "Idempotency-Key": randomKey() },
    ...(content instanceof Blob
      ? { body: content, timeoutMs: 10 * LONG_TIMEOUT_MS }
      : { body: JSON.stringify(content), timeoutMs: SHORT_TIMEOUT_MS }),
  };
  let failures = 0;
  return new MutationObserver(queryClient, {
    mutationFn: () => request<T>(path, init),
    retry: (_, error) =>
      error instanceof NoAnswerError && (error.isTimeout || ++failures < MAX_POST_FAILURES),
  }).mutate();
}

/** `crypto.randomUUID` is missing where a proxy serves the page over plain HTTP. */
export function randomKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
