import type { AddressSpace, INamespace, UAObjectType } from "node-opcua-address-space";
import { generateAddressSpace } from "node-opcua-address-space/nodeJS.js";
import { nodesets } from "node-opcua-nodesets";

/** The namespaces that the standard machine draws on, by the short names used here. */
const NAMESPACES = {
  ua: "",
  di: "DI/",
  machinery: "Machinery/",
  values: "Machinery/ProcessValues/",
  isa95: "ISA95-JOBCONTROL_V2/",
  jobs: "Machinery/Jobs/",
  tool: "MachineTool/",
  am: "AdditiveManufacturing/",
};
export type Prefix = keyof typeof NAMESPACES;
export type Name = `${Prefix}:${string}`;

const COMPANIONS = [
  "di",
  "ia",
  "machinery",
  "irdi",
  "padim",
  "machineryProcessValues",
  "isa95JobControl",
  "machineryJobs",
  "machineTool",
] as const;

export function uriOf(prefix: Prefix): string {
  return `http://opcfoundation.org/UA/${NAMESPACES[prefix]}`;
}

/** Loads what OPC 40540 builds on. The order fixes the namespaces' indexes. */
export function loadCompanionSpecs(addressSpace: AddressSpace): Promise<void> {
  return generateAddressSpace(
    addressSpace,
    COMPANIONS.map((name) => nodesets[name]),
  );
}

export function namespaceOf(addressSpace: AddressSpace, prefix: Prefix): INamespace {
  return addressSpace.getNamespace(uriOf(prefix));
}

export function qualified(
  addressSpace: AddressSpace,
  prefixed: Name,
): { name: string; namespaceIndex: number } {
  const [prefix, name] = prefixed.split(":");
  return { name, namespaceIndex: namespaceOf(addressSpace, prefix as Prefix).index };
}

export function objectType(addressSpace: AddressSpace, prefixed: Name): UAObjectType {
  const { name, namespaceIndex } = qualified(addressSpace, prefixed);
  return addressSpace.findObjectType(name, namespaceIndex)!;
}
