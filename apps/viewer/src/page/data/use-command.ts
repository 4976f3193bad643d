import type { Order } from "@bedtwin/scene";
import { useState } from "react";
import { explain, post } from "./request.ts";

export interface Commander {
  send(order: Order): void;
  busy: boolean;
  /** Why the last command failed. */
  error?: string;
}

export function useCommand(id: number): Commander {
  const [state, setState] = useState<Omit<Commander, "send">>({ busy: false });
  const send = (order: Order): void => {
    setState({ busy: true });
    post(`builds/${id}/orders`, order).then(
      () => setState({ busy: false }),
      (error) => setState({ busy: false, error: explain(error) }),
    );
  };
  return { ...state, send };
}
