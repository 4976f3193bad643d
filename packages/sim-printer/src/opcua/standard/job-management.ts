import type { AddressSpace, UAMethod, UAObject } from "node-opcua-address-space";
import {
  type CallMethodResultOptions,
  DataType,
  type ExtensionObject,
  StatusCodes,
  type Variant,
  VariantArrayType,
} from "node-opcua-client";
import type { BuildHost } from "../../build-host.ts";
import { openToObservers } from "../access.ts";
import type { Name } from "./companion-specs.ts";
import { structure } from "./declare-types.ts";
import { statesOf } from "./machine.ts";
import { nodeAt, setValue, computeOnRead, stateNumber } from "./values.ts";

/** The bits of ISA-95's ReturnStatus. */
const RETURN_STATUS = { noError: 1, unknownJobOrder: 2 };

/** The present build as OPC 40540 reports a job: `LayersPlanned` in its order, and `Runs` in its response. */
export function addJobManagement(machine: UAObject, buildHost: BuildHost): void {
  const addressSpace = machine.addressSpace as AddressSpace;
  const control = nodeAt(machine, "MachineryBuildingBlocks/JobManagement/JobOrderControl");
  const results = nodeAt(machine, "MachineryBuildingBlocks/JobManagement/JobOrderResults");
  const make = (type: Name, fields: Record<string, unknown>): ExtensionObject =>
    structure(addressSpace, type, fields);
  const state = (): { stateText: string; stateNumber: number } => {
    const { order } = statesOf(buildHost.controller);
    return { stateText: order, stateNumber: stateNumber(control, order) };
  };

  const order = (): ExtensionObject => {
    const { build, cycle } = buildHost.controller;
    const layersPlanned = {
      ID: "LayersPlanned",
      value: { dataType: DataType.UInt32, value: cycle.layerCount },
    };
    const feedstock = {
      ID: "Feedstock",
      value: { dataType: DataType.NodeId, value: nodeAt(machine, "Equipment/Feedstock/Powder").nodeId },
    };
    return make("isa95:ISA95JobOrderAndStateDataType", {
      jobOrder: {
        jobOrderID: build,
        description: [{ text: cycle.simulation.plan.name }],
        jobOrderParameters: [layersPlanned],
        materialRequirements: [{ properties: [feedstock] }],
      },
      state: [state()],
    });
  };
  const response = (): ExtensionObject => {
    const { build, cycle } = buildHost.controller;
    const run = make("am:RunInfoDataType", {
      currentLayer: cycle.simulation.layersBuilt,
      identifier: build,
      state: state(),
    });
    return make("isa95:ISA95JobResponseDataType", {
      jobResponseID: build,
      jobOrderID: build,
      jobState: [state()],
      jobResponseData: [
        {
          ID: "Runs",
          value: { dataType: DataType.ExtensionObject, arrayType: VariantArrayType.Array, value: [run] },
        },
      ],
    });
  };

  for (const list of [
    "EquipmentID",
    "MaterialClassID",
    "MaterialDefinitionID",
    "PersonnelID",
    "PhysicalAssetID",
    "WorkMaster",
  ])
    setValue(control, list, []);
  setValue(control, "MaxDownloadableJobOrders", 0);
  const atMs = (): number => buildHost.controller.calendarMs;
  computeOnRead(control, "JobOrderList", () => [order()], atMs);
  computeOnRead(results, "JobOrderResponseList", () => [response()], atMs);

  bind(nodeAt(results, "RequestJobResponseByJobOrderID"), (id) =>
    id === buildHost.controller.build
      ? [response(), RETURN_STATUS.noError]
      : [null, RETURN_STATUS.unknownJobOrder],
  );
  bind(nodeAt(results, "RequestJobResponseByJobOrderState"), (states) => {
    const [wanted] = (states ?? []) as { stateNumber?: number }[];
    return [wanted?.stateNumber === state().stateNumber ? [response()] : [], RETURN_STATUS.noError];
  });
}

function bind(
  method: UAMethod,
  answer: (input: unknown) => [ExtensionObject[] | ExtensionObject | null, status: number],
): void {
  openToObservers(method);
  // node-opcua tells a function that returns a promise by its two parameters.
  method.bindMethod(async ([input]: Variant[], _context: unknown): Promise<CallMethodResultOptions> => {
    const [value, status] = answer(input.value);
    const arrayType = Array.isArray(value) ? VariantArrayType.Array : VariantArrayType.Scalar;
    return {
      statusCode: StatusCodes.Good,
      outputArguments: [
        { dataType: DataType.ExtensionObject, arrayType, value },
        { dataType: DataType.UInt64, arrayType: VariantArrayType.Scalar, value: [0, status] },
      ],
    };
  });
}
