import type { Name } from "./companion-specs.ts";

/** A child that a type declares. Its `id` is in the namespace of OPC 40540. */
export interface Member {
  id: number;
  name: Name;
  /** An object's type, or a variable's. `PropertyType` makes it a property. */
  type: Name;
  /** Only a variable has one. */
  dataType?: Name;
  rule?: "Mandatory" | "MandatoryPlaceholder";
  isAddIn?: boolean;
  members?: Member[];
}

export const VERSION = { version: "1.0.0", published: "2025-02-01T00:00:00Z" };

/** `values` is the id of the property that lists them. */
export const ENUMERATIONS = {
  FeedstockFunction: { id: 3000, values: 6001, names: ["Undefined", "Main", "Ancillary", "Consumable"] },
  SensorSeverity: { id: 3002, values: 6006, names: ["Info", "Critical"] },
  SensorCategory: {
    id: 3003,
    values: 6007,
    names: ["MachineHealth", "MaintenanceTracking", "ProcessMonitoring"],
  },
} as const;

export const RUN_INFO = {
  id: 3001,
  name: "RunInfoDataType",
  binaryEncoding: 5036,
  fields: [
    { name: "CurrentLayer", dataType: "ua:UInt32", isOptional: true },
    { name: "Identifier", dataType: "ua:String", isOptional: false },
    { name: "State", dataType: "isa95:ISA95StateDataType", isOptional: false },
    { name: "RemainingTime", dataType: "ua:Duration", isOptional: true },
  ],
} as const;

const rule = "Mandatory";
const property = (id: number, name: Name, dataType: Name = "ua:String"): Member => ({
  id,
  name,
  type: "ua:PropertyType",
  dataType,
});
const variable = (id: number, name: Name, dataType: Name): Member => ({
  id,
  name,
  type: "ua:BaseDataVariableType",
  dataType,
});
const folder = (id: number, name: Name): Member => ({ id, name, type: "ua:FolderType" });

/**
 * The object types of OPC 40540, each after those that it uses. A member is optional unless it has a rule. Most
 * of those that only repeat what a member's own type declares are left out.
 */
export const OBJECT_TYPES: { id: number; name: string; base: Name; members: Member[] }[] = [
  {
    id: 1000,
    name: "FeedstockType",
    base: "ua:BaseObjectType",
    members: [
      { ...property(6008, "am:Identifier"), rule },
      property(6009, "am:ExternalIdentifier"),
      property(6010, "am:Name"),
      property(6011, "am:Manufacturer"),
      variable(6012, "am:Cycle", "ua:UInt32"),
      variable(6013, "am:ReadyForProduction", "ua:Boolean"),
      variable(6015, "am:Function", "am:FeedstockFunction"),
      {
        ...variable(6014, "am:RemainingQuantity", "ua:Number"),
        type: "ua:AnalogUnitType",
        members: [{ ...property(6033, "ua:EngineeringUnits", "ua:EUInformation"), rule }],
      },
    ],
  },
  {
    id: 1001,
    name: "FeedstockListType",
    base: "ua:BaseObjectType",
    members: [
      { id: 5002, name: "am:<Feedstock>", type: "am:FeedstockType", rule: "MandatoryPlaceholder" },
      property(6073, "ua:NodeVersion"),
    ],
  },
  {
    id: 1002,
    name: "ProcessValueAMType",
    base: "values:ProcessValueType",
    members: [
      { ...property(6063, "am:Category", "am:SensorCategory"), rule },
      property(6064, "am:Severity", "am:SensorSeverity"),
    ],
  },
  {
    id: 1003,
    name: "EquipmentAMType",
    base: "tool:EquipmentType",
    members: [{ id: 5003, name: "am:Feedstock", type: "am:FeedstockListType" }],
  },
  {
    id: 1004,
    name: "MachineIdentificationAMType",
    base: "tool:MachineToolIdentificationType",
    members: [{ ...property(6078, "am:AMTechnologyIdentifier"), rule }],
  },
  {
    id: 1005,
    name: "AdditiveManufacturingType",
    base: "tool:MachineToolType",
    members: [
      { id: 5007, name: "tool:Equipment", type: "am:EquipmentAMType", rule },
      {
        id: 5008,
        name: "di:Identification",
        type: "am:MachineIdentificationAMType",
        rule,
        isAddIn: true,
        members: [
          property(6079, "am:AMTechnologyIdentifier"),
          property(6080, "di:ProductInstanceUri"),
          property(6081, "di:Manufacturer", "ua:LocalizedText"),
          property(6082, "di:SerialNumber"),
        ].map((member) => ({ ...member, rule })),
      },
      {
        ...folder(5011, "machinery:MachineryBuildingBlocks"),
        members: [{ id: 5012, name: "jobs:JobManagement", type: "jobs:JobManagementType", isAddIn: true }],
      },
      {
        id: 5001,
        name: "tool:Monitoring",
        type: "tool:MonitoringType",
        rule,
        members: [folder(5010, "machinery:Health"), folder(5009, "machinery:Process")],
      },
    ],
  },
];
