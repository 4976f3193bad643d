import type { PrinterState } from "@bedtwin/protocol";
import type { AddressSpace, UAObject, UAVariable } from "node-opcua-address-space";
import type { Controller } from "../../controller.ts";
import type { Historian } from "./historian.ts";
import { namespaceOf, objectType } from "./companion-specs.ts";
import { nodeAt, setValue, setState } from "./values.ts";

/** The printer's state in the words of Machinery's item, Machine Tools' program and ISA-95's job order. */
export const STANDARD_STATES: Record<
  PrinterState | "waiting",
  Record<"item" | "program" | "order", string>
> = {
  waiting: { item: "NotExecuting", program: "Initializing", order: "AllowedToStart" },
  building: { item: "Executing", program: "Running", order: "Running" },
  paused: { item: "NotExecuting", program: "Interrupted", order: "Interrupted" },
  completed: { item: "NotExecuting", program: "Ended", order: "Ended" },
  stopped: { item: "NotExecuting", program: "Aborted", order: "Aborted" },
  crashed: { item: "OutOfService", program: "Aborted", order: "Aborted" },
};

const MACHINES_FOLDER_ID = 1001;
/** Of Machine Tools' MachineOperationMode. */
const AUTOMATIC = 1;

export function statesOf({ state, hasStarted }: Controller): (typeof STANDARD_STATES)["waiting"] {
  return STANDARD_STATES[state === "building" && !hasStarted ? "waiting" : state];
}

/** The machine under `Machines`, with all that never changes filled in. */
export function addMachine(addressSpace: AddressSpace, serialNumber: string): UAObject {
  const machine = objectType(addressSpace, "am:AdditiveManufacturingType").instantiate({
    nodeId: "s=Machine",
    browseName: "bedtwin",
    organizedBy: namespaceOf(addressSpace, "machinery").findNode(`i=${MACHINES_FOLDER_ID}`)!,
    optionals: [
      "Equipment.Feedstock",
      "Identification.Model",
      "Identification.DeviceClass",
      "MachineryBuildingBlocks.JobManagement.JobOrderResults.JobOrderResponseList",
      "Monitoring.Health",
      "Monitoring.Process",
      "Monitoring.MachineTool.MachineryItemState",
      "Monitoring.MachineTool.MachineryOperationMode",
      "Notification.Messages",
      "Production.ActiveProgram.JobIdentifier",
    ],
  });
  const identification = nodeAt(machine, "Identification");
  setValue(identification, "AMTechnologyIdentifier", "PBF");
  setValue(identification, "DeviceClass", "Additive manufacturing machine");
  setValue(identification, "Manufacturer", "bedtwin");
  setValue(identification, "SerialNumber", serialNumber);
  setValue(identification, "ProductInstanceUri", `urn:bedtwin:printer:${serialNumber}`);
  setValue(machine, "Monitoring/MachineTool/OperationMode", AUTOMATIC);
  setValue(machine, "Production/ActiveProgram/NumberInList", 0);
  setState(nodeAt(machine, "Monitoring/MachineTool/MachineryOperationMode"), "Processing", Date.now());
  return machine;
}

export function followMachine(machine: UAObject, controller: Controller, history: Historian): void {
  const { plan } = controller.cycle.simulation;
  setValue(machine, "Identification/Model", plan.machine.name, controller.calendarMs);
  setValue(machine, "Production/ActiveProgram/Name", plan.name, controller.calendarMs);
  setValue(machine, "Production/ActiveProgram/JobIdentifier", controller.build, controller.calendarMs);
  let shown: object | undefined;
  const update = (): void => {
    const states = statesOf(controller);
    if (states === shown) return;
    shown = states;
    for (const [path, state] of [
      ["Monitoring/MachineTool/MachineryItemState", states.item],
      ["Production/ActiveProgram/State", states.program],
      ["MachineryBuildingBlocks/JobManagement/JobOrderControl", states.order],
    ]) {
      setState(nodeAt(machine, path), state, controller.calendarMs);
      history.recorderOf(nodeAt<UAVariable>(machine, `${path}/CurrentState`))(state, controller.calendarMs);
    }
  };
  controller.on("change", update);
  update();
}
