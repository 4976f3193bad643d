import type { ReactNode } from "react";
import type { Draft } from "../../server/twin/api.ts";
import { post } from "../data/request.ts";
import type { Commander } from "../data/use-command.ts";
import { navigate } from "../route.ts";
import { replaceJob } from "./stored-job.ts";

/** Opens a simulated build's job under New build, with its faults and with every action but an abort. */
export function BuildAgain({ id, commander }: { id: number; commander: Commander }): ReactNode {
  const reopen = async (): Promise<void> => {
    const draft = await post<Draft>(`twin/again/${id}`, {});
    replaceJob({ ...draft, actions: draft.actions.filter(({ action }) => action !== "abort") });
    navigate("/new");
  };
  return (
    <button disabled={commander.busy} onClick={() => commander.run(reopen)}>
      Build again
    </button>
  );
}
