import {
  type AddressSpace,
  type BaseNode,
  ensureDatatypeExtracted,
  type INamespace,
  type UADataType,
} from "node-opcua-address-space";
import { DataType, type ExtensionObject, VariantArrayType } from "node-opcua-client";
import { ENUMERATIONS, type Member, OBJECT_TYPES, RUN_INFO, VERSION } from "./am-types.ts";
import { type Name, objectType, qualified, uriOf } from "./companion-specs.ts";
import { setValue } from "./values.ts";

/** Adds the namespace of OPC 40540 to an address space that has its companions. */
export async function declareTypes(addressSpace: AddressSpace): Promise<void> {
  const namespace = addressSpace.registerNamespace(uriOf("am"));
  declareEnumerations(namespace);
  declareRunInfo(namespace);
  for (const { id, name, base, members } of OBJECT_TYPES) {
    const subtypeOf = objectType(addressSpace, base);
    declareMembers(namespace.addObjectType({ nodeId: `i=${id}`, browseName: name, subtypeOf }), members);
  }
  declareMetadata(namespace);
  // node-opcua looks for structures to encode only once, and did so before these namespaces were there.
  Reflect.set(addressSpace, "$$extraDataTypeManager", undefined);
  await ensureDatatypeExtracted(addressSpace);
}

function dataTypeOf(addressSpace: AddressSpace, prefixed: Name): UADataType {
  const { name, namespaceIndex } = qualified(addressSpace, prefixed);
  return addressSpace.findDataType(name, namespaceIndex)!;
}

export function structure(
  addressSpace: AddressSpace,
  type: Name,
  fields: Record<string, unknown>,
): ExtensionObject {
  return addressSpace.constructExtensionObject(dataTypeOf(addressSpace, type), fields);
}

function declareEnumerations(namespace: INamespace): void {
  for (const [browseName, { id, values, names }] of Object.entries(ENUMERATIONS)) {
    const partialDefinition = names.map((name, value) => ({ name, value, displayName: name }));
    namespace.addVariable({
      propertyOf: namespace.createDataType({
        nodeId: `i=${id}`,
        browseName,
        subtypeOf: "Enumeration",
        isAbstract: false,
        partialDefinition,
      }),
      nodeId: `i=${values}`,
      browseName: { name: "EnumValues", namespaceIndex: 0 },
      dataType: "EnumValueType",
      valueRank: 1,
      value: {
        dataType: DataType.ExtensionObject,
        arrayType: VariantArrayType.Array,
        value: names.map((displayName, value) =>
          structure(namespace.addressSpace as AddressSpace, "ua:EnumValueType", { displayName, value }),
        ),
      },
    });
  }
}

function declareRunInfo(namespace: INamespace): void {
  const addressSpace = namespace.addressSpace as AddressSpace;
  const type = namespace.createDataType({
    nodeId: `i=${RUN_INFO.id}`,
    browseName: RUN_INFO.name,
    subtypeOf: "Structure",
    isAbstract: false,
    partialDefinition: RUN_INFO.fields.map((field) => ({
      ...field,
      dataType: dataTypeOf(addressSpace, field.dataType).nodeId,
      valueRank: -1,
    })),
  });
  namespace.addObject({
    nodeId: `i=${RUN_INFO.binaryEncoding}`,
    browseName: { name: "Default Binary", namespaceIndex: 0 },
    typeDefinition: "DataTypeEncodingType",
    encodingOf: type,
  });
}

function declareMembers(parent: BaseNode, members: Member[] = []): void {
  const { namespace } = parent;
  const addressSpace = parent.addressSpace as AddressSpace;
  for (const { id, name, type, dataType, rule, isAddIn, members: inner } of members) {
    const link = type === "ua:PropertyType" ? "propertyOf" : isAddIn ? "addInOf" : "componentOf";
    const common = {
      nodeId: `i=${id}`,
      browseName: qualified(addressSpace, name),
      modellingRule: rule ?? ("Optional" as const),
      [link]: parent,
    };
    const node = dataType
      ? namespace.addVariable({
          ...common,
          typeDefinition: qualified(addressSpace, type).name,
          dataType: dataTypeOf(addressSpace, dataType).nodeId,
          accessLevel: "CurrentRead",
        })
      : namespace.addObject({ ...common, typeDefinition: objectType(addressSpace, type) });
    declareMembers(node, inner);
  }
}

/** Tells clients which version this is, and that it is not every node of it. */
function declareMetadata({ addressSpace, namespaceUri, index }: INamespace): void {
  const metadata = addressSpace.findObjectType("NamespaceMetadataType")!.instantiate({
    nodeId: "s=AdditiveManufacturingMetadata",
    browseName: { name: namespaceUri, namespaceIndex: index },
    componentOf: addressSpace.findNode("i=11715")!,
  });
  setValue(metadata, "NamespaceUri", namespaceUri);
  setValue(metadata, "NamespaceVersion", VERSION.version);
  setValue(metadata, "NamespacePublicationDate", new Date(VERSION.published));
  setValue(metadata, "IsNamespaceSubset", true);
  setValue(metadata, "StaticNodeIdTypes", [0]);
  setValue(metadata, "StaticNumericNodeIdRange", []);
  setValue(metadata, "StaticStringNodeIdPattern", "");
}
