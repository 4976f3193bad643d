import type { Order } from "@bedtwin/scene";
import { useEffect, useEffectEvent } from "react";
import type { BuildProgress } from "../../server/api.ts";
import { post } from "./request.ts";
import { type UserAction, useTask } from "./use-task.ts";

export interface Commander extends UserAction {
  /** Gives the printer an order, as an answer to the moment that the page shows. */
  send(order: Order, options?: { thenResume: boolean }): void;
}

export function useCommand({
  id,
  job,
  printer,
  state,
  lastLayer,
  lastExposedLayer,
}: BuildProgress): Commander {
  const task = useTask();
  const clearError = useEffectEvent(task.clearError);
  useEffect(() => clearError(), [state]);
  const passing = {
    layer: lastLayer,
    phase: lastLayer > lastExposedLayer ? "recoat" : "exposure",
    attempt: 1,
  };
  const at = { build: job.build, ...(printer.pausedAt ?? passing) };
  return {
    ...task,
    send: (order, options) => task.run(() => post(`builds/${id}/orders`, { ...order, ...options, at })),
  };
}
