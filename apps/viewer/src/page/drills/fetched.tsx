import type { ReactNode } from "react";
import { useServer } from "../data/use-server.ts";
import { Notice } from "../header.tsx";

interface Props<T> {
  path: string;
  waiting?: string;
  children(value: T): ReactNode;
}

/** Asks the server once, and says so while it waits or if it fails. */
export function Fetched<T>({ path, waiting = "Loading…", children }: Props<T>): ReactNode {
  const { value, error } = useServer<T>(path);
  if (value !== undefined) return children(value);
  return error ? <Notice title="This cannot be shown">{error}</Notice> : <Notice title={waiting} />;
}
