import type { Order } from "@bedtwin/scene";
import { useState } from "react";
import { explain, post } from "./request.ts";

interface TaskState {
  busy: boolean;
  /** Why the last one failed. */
  error?: string;
}

/** Follows something that the user has set going. */
export function useTask(): TaskState & { run(work: Promise<unknown>): void } {
  const [state, setState] = useState<TaskState>({ busy: false });
  const run = (work: Promise<unknown>): void => {
    setState({ busy: true });
    work.then(
      () => setState({ busy: false }),
      (error) => setState({ busy: false, error: explain(error) }),
    );
  };
  return { ...state, run };
}

export interface Commander extends TaskState {
  /** Gives the printer orders, one after another. */
  send(...orders: Order[]): void;
}

export function useCommand(id: number): Commander {
  const { run, ...state } = useTask();
  const give = async (orders: Order[]): Promise<void> => {
    for (const order of orders) await post(`builds/${id}/orders`, order);
  };
  return { ...state, send: (...orders) => run(give(orders)) };
}
