import { VARIABLES } from "@bedtwin/protocol";
import type { Namespace, UAVariable } from "node-opcua-address-space";
import type { BuildHost } from "../../build-host.ts";
import { READERS } from "../variables.ts";
import type { Historian } from "./historian.ts";

/** Records the present build's name, and every change of its `Status`. */
export function recordStatus(namespace: Namespace, buildHost: BuildHost, history: Historian): void {
  const { controller } = buildHost;
  const recorderOf = (id: string): ReturnType<Historian["recorderOf"]> =>
    history.recorderOf(namespace.findNode(`s=${id}`) as UAVariable);
  recorderOf("Job.Build")(controller.build, controller.calendarMs);
  const names = Object.keys(VARIABLES.Status) as (keyof typeof VARIABLES.Status)[];
  const recorders = names.map((name) => recorderOf(`Status.${name}`));
  const record = (): void => {
    const [status, atMs] = [READERS.Status(buildHost), controller.calendarMs];
    names.forEach((name, index) => recorders[index](status[name], atMs));
  };
  controller.on("change", record);
  record();
}
