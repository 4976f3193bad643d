import type { Order } from "@bedtwin/scene";
import { post } from "./request.ts";
import { type TaskState, useTask } from "./use-task.ts";

export interface Commander extends TaskState {
  /** Gives the printer orders, one after another. */
  send(...orders: Order[]): void;
}

export function useCommand(id: number): Commander {
  const { run, ...state } = useTask();
  const give = async (orders: Order[]): Promise<void> => {
    for (const order of orders) await post(`builds/${id}/orders`, order);
  };
  return { ...state, send: (...orders) => run(() => give(orders)) };
}
