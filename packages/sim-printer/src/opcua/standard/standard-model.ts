import type { AddressSpace, UAObject } from "node-opcua-address-space";
import type { ServerEngine } from "node-opcua-server";
import type { Controller } from "../../controller.ts";
import { Sensors } from "../../sensors.ts";
import type { BuildHost } from "../../build-host.ts";
import { Historian } from "./historian.ts";
import { serveHistory } from "./history-read.ts";
import { recordStatus } from "./status-history.ts";
import { Alarms } from "./alarms.ts";
import { loadCompanionSpecs } from "./companion-specs.ts";
import { bindConditionRefresh } from "./condition-refresh.ts";
import { declareTypes } from "./declare-types.ts";
import { addJobManagement } from "./job-management.ts";
import { addMachine, followMachine } from "./machine.ts";
import { addPreview } from "./preview.ts";
import { addProcessValues, followProcessValues } from "./process-values.ts";

/** Adds all that a generic client expects, and our own monitor has no need of. */
export async function addStandardModel(
  engine: ServerEngine,
  printer: UAObject,
  buildHost: BuildHost,
  serialNumber: string,
): Promise<void> {
  const addressSpace = printer.addressSpace as AddressSpace;
  await loadCompanionSpecs(addressSpace);
  await declareTypes(addressSpace);
  const machine = addMachine(addressSpace, serialNumber);
  machine.addReference({ referenceType: "HasAddIn", nodeId: printer });
  addProcessValues(machine);
  addJobManagement(machine, buildHost);
  addPreview(printer, buildHost);
  const history = new Historian();
  serveHistory(engine, history);
  const alarms = new Alarms(machine, history, () => buildHost.controller.calendarMs);
  bindConditionRefresh(engine, alarms);

  const follow = (controller: Controller): void => {
    const sensors = new Sensors(controller.cycle);
    controller.on("step", () => sensors.follow());
    recordStatus(addressSpace.getOwnNamespace(), buildHost, history);
    followMachine(machine, controller, history);
    followProcessValues(machine, controller, sensors, history);
    alarms.follow(controller, sensors);
  };
  follow(buildHost.on("load", follow).controller);
}
