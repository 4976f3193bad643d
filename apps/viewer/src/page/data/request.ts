export async function request<T>(path: string, init?: RequestInit): Promise<T> {
  const response = await fetch(`api/${path}`, init);
  // What is not JSON is a proxy's word for a server that does not answer.
  if (!response.headers.get("content-type")?.includes("json")) throw new TypeError(response.statusText);
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}

export function post<T>(path: string, body: unknown): Promise<T> {
  return request(path, { method: "POST", body: JSON.stringify(body) });
}

/** Why a request failed, for the user. `fetch` throws a TypeError when nothing answers. */
export function explain(error: unknown): string {
  return error instanceof TypeError ? "The viewer's server does not answer." : (error as Error).message;
}

const RETRY_MS = 1000;

/** Runs a step again and again, one at a time, until the returned function is called. A step returns its pause. */
export function repeat(
  step: (signal: AbortSignal) => Promise<number>,
  onError: (message: string) => void,
): () => void {
  const controller = new AbortController();
  const { signal } = controller;
  void (async () => {
    while (!signal.aborted) {
      const pauseMs = await step(signal).catch((error: unknown) => {
        if (!signal.aborted) onError(explain(error));
        return RETRY_MS;
      });
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
    }
  })();
  return () => controller.abort();
}
