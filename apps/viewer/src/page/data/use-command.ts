import { useState } from "react";
import type { PrinterCommand } from "../../server/api.ts";
import { explain, request } from "./request.ts";

export interface Commander {
  send(order: PrinterCommand): void;
  busy: boolean;
  /** Why the last command failed. */
  error?: string;
}

export function useCommand(id: number): Commander {
  const [state, setState] = useState<Omit<Commander, "send">>({ busy: false });
  const send = (order: PrinterCommand): void => {
    setState({ busy: true });
    request(`builds/${id}/commands`, { method: "POST", body: JSON.stringify(order) }).then(
      () => setState({ busy: false }),
      (error) => setState({ busy: false, error: explain(error) }),
    );
  };
  return { ...state, send };
}
