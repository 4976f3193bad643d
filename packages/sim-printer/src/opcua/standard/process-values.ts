import type { AddressSpace, UAObject, UAVariable } from "node-opcua-address-space";
import type { Controller } from "../../controller.ts";
import type { Readings, Sensors } from "../../sensors.ts";
import type { Historian } from "./historian.ts";
import { ENUMERATIONS } from "./am-types.ts";
import { objectType } from "./companion-specs.ts";
import { structure } from "./declare-types.ts";
import { nodeAt, setValue, computeOnRead } from "./values.ts";

interface ProcessValue {
  reading: keyof Readings | "dosePercent";
  /** Its code in UNECE Recommendation 20, its symbol and its name. */
  unit: [code: string, symbol: string, name: string];
  high: number;
  description: string;
  isHealth?: boolean;
}

const PROCESS_VALUES: Record<string, ProcessValue> = {
  Oxygen: {
    reading: "oxygenPpm",
    unit: ["59", "ppm", "part per million"],
    high: 2000,
    description: "In the chamber. It falls after the purge, and rises while the laser melts",
  },
  GasFlow: {
    reading: "gasFlowMPerS",
    unit: ["MTS", "m/s", "metre per second"],
    high: 5,
    description: "Over the bed. It falls as fumes clog the filter",
  },
  PlateTemperature: {
    reading: "plateC",
    unit: ["CEL", "°C", "degree Celsius"],
    high: 300,
    description: "It rises from the preheat with the area that is melted",
  },
  Dose: {
    reading: "dosePercent",
    unit: ["P1", "%", "percent"],
    high: 500,
    description: "What the feeder is set to supply, of the layer's thickness times the bed's area",
  },
  RecoaterTorque: {
    reading: "torqueNm",
    unit: ["NU", "N·m", "newton metre"],
    high: 25,
    description: "The peak of the last stroke. Raised metal shows as a spike",
    isHealth: true,
  },
};

export function addProcessValues(machine: UAObject): void {
  const addressSpace = machine.addressSpace as AddressSpace;
  const unitOf = ([code, displayName, description]: ProcessValue["unit"]): object =>
    structure(addressSpace, "ua:EUInformation", {
      namespaceUri: "http://www.opcfoundation.org/UA/units/un/cefact",
      unitId: Buffer.from(code).readUIntBE(0, code.length),
      displayName,
      description,
    });
  for (const [name, { unit, high, description, isHealth }] of Object.entries(PROCESS_VALUES)) {
    const value = objectType(addressSpace, "am:ProcessValueAMType").instantiate({
      browseName: name,
      description,
      componentOf: folderOf(machine, name),
      optionals: ["Severity"],
    });
    setValue(value, "SignalTag", name);
    setValue(
      value,
      "Category",
      ENUMERATIONS.SensorCategory.names.indexOf(isHealth ? "MachineHealth" : "ProcessMonitoring"),
    );
    setValue(value, "Severity", ENUMERATIONS.SensorSeverity.names.indexOf("Critical"));
    setValue(value, "AnalogSignal/EngineeringUnits", unitOf(unit));
    setValue(value, "AnalogSignal/EURange", structure(addressSpace, "ua:Range", { low: 0, high }));
  }

  const powder = objectType(addressSpace, "am:FeedstockType").instantiate({
    browseName: "Powder",
    description: "What is in the hopper",
    componentOf: nodeAt(machine, "Equipment/Feedstock"),
    optionals: ["Name", "Function", "ReadyForProduction", "RemainingQuantity"],
  });
  setValue(powder, "Identifier", "powder-1");
  setValue(powder, "Name", "Simulated metal powder");
  setValue(powder, "Function", ENUMERATIONS.FeedstockFunction.names.indexOf("Main"));
  setValue(powder, "ReadyForProduction", true);
  setValue(powder, "RemainingQuantity/EngineeringUnits", unitOf(["LTR", "l", "litre"]));
}

/**
 * The torque of every stroke reaches a subscriber, so that no spike is missed at any speed. The other values change
 * slowly and are sampled, which at hundreds of steps a second is far cheaper.
 */
export function followProcessValues(
  machine: UAObject,
  controller: Controller,
  sensors: Sensors,
  history: Historian,
): void {
  const readings = (): Partial<Record<ProcessValue["reading"], number>> => ({
    ...sensors.readings,
    dosePercent: Math.round(1000 * controller.cycle.simulation.settings.dose) / 10,
  });
  const atMs = (): number => controller.calendarMs;
  const recorders = new Map<ProcessValue["reading"], ReturnType<Historian["recorderOf"]>>();
  const follow = (parent: UAObject, path: string, reading: ProcessValue["reading"]): void => {
    recorders.set(reading, history.recorderOf(nodeAt<UAVariable>(parent, path)));
    if (reading !== "torqueNm") return computeOnRead(parent, path, () => readings()[reading], atMs);
    const push = (): void => setValue(parent, path, readings()[reading], atMs());
    controller.on("step", () => controller.cycle.isCoated && push());
    push();
  };
  follow(machine, "Equipment/Feedstock/Powder/RemainingQuantity", "powderL");
  for (const [name, { reading }] of Object.entries(PROCESS_VALUES))
    follow(nodeAt(folderOf(machine, name), name), "AnalogSignal", reading);

  const record = (): void => {
    const [present, nowMs] = [readings(), atMs()];
    for (const [reading, recorder] of recorders) recorder(present[reading], nowMs);
  };
  controller.on("change", record);
  record();
}

function folderOf(machine: UAObject, name: string): UAObject {
  return nodeAt(machine, PROCESS_VALUES[name].isHealth ? "Monitoring/Health" : "Monitoring/Process");
}
