import { type ReactNode, useEffect, useState } from "react";
import { explain, request } from "../data/request.ts";
import { Notice } from "../header.tsx";

interface Props<T> {
  path: string;
  waiting?: string;
  children(value: T): ReactNode;
}

/** Asks the server once, and says so while it waits or if it fails. */
export function Fetched<T>({ path, waiting = "Loading…", children }: Props<T>): ReactNode {
  const [state, setState] = useState<{ path: string; value?: T; error?: string }>();
  useEffect(() => {
    const controller = new AbortController();
    request<T>(path, { signal: controller.signal }).then(
      (value) => setState({ path, value }),
      (error) => controller.signal.aborted || setState({ path, error: explain(error) }),
    );
    return () => controller.abort();
  }, [path]);
  if (state?.path !== path) return <Notice title={waiting} />;
  return state.error ? <Notice title="This cannot be shown">{state.error}</Notice> : children(state.value!);
}
