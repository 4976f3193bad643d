// Compares the OPC 40540 types that a printer shows, and its machine, with the standard's NodeSet in FOLDER/opcua.
// Usage: npx tsx scripts/check-nodeset.ts FOLDER
import { join } from "node:path";
import { startPrinter } from "@bedtwin/sim-printer";
import type { IBasicSessionAsync2 as Session, NodeIdLike, ReferenceDescription } from "node-opcua-client";
import { attributeOf, opcua, partsOf, visit } from "./opcua/visit.ts";

const AM = "http://opcfoundation.org/UA/AdditiveManufacturing/";
const ATTRIBUTES = ["NodeClass", "BrowseName", "IsAbstract", "DataType", "ValueRank"] as const;
const { NodeClass, BrowseDirection } = opcua;
const { AddressSpace, PseudoSession } = await import("node-opcua-address-space");
const { generateAddressSpace } = await import("node-opcua-address-space/nodeJS.js");
const { loadCompanionSpecs } = await import("../packages/sim-printer/src/opcua/standard/companion-specs.ts");
const { nodesets } = await import("node-opcua-nodesets");

async function referencesOf(
  session: Session,
  nodeId: NodeIdLike,
  referenceTypeId = "References",
): Promise<ReferenceDescription[]> {
  const browseDirection = referenceTypeId === "References" ? BrowseDirection.Both : BrowseDirection.Forward;
  return (
    (
      await session.browse({
        nodeId,
        browseDirection,
        referenceTypeId,
        includeSubtypes: true,
        resultMask: 63,
      })
    ).references ?? []
  );
}

/** All that a node says of itself, a line a fact. Who uses it as a type is not its own business. */
async function factsOf(session: Session, id: NodeIdLike): Promise<string[]> {
  type Definition = {
    defaultEncodingId?: { value: unknown };
    structureType?: number;
    fields: Record<string, unknown>[];
  } | null;
  const definition = await attributeOf<Definition>(session, id, "DataTypeDefinition");
  const references = (await referencesOf(session, id)).filter(
    ({ isForward, referenceTypeId }) =>
      isForward || referenceTypeId.value !== opcua.ReferenceTypeIds.HasTypeDefinition,
  );
  return [
    ...(await Promise.all(ATTRIBUTES.map(async (name) => `${name} ${await attributeOf(session, id, name)}`))),
    ...references.map(
      ({ referenceTypeId, isForward, nodeId }) => `${referenceTypeId} ${isForward ? "to" : "from"} ${nodeId}`,
    ),
    `encoding ${definition?.defaultEncodingId?.value} of kind ${definition?.structureType}`,
    `fields ${definition?.fields.map(({ name, value, dataType, valueRank, isOptional }) => [name, value, dataType, valueRank, isOptional])}`,
  ];
}

/** The mandatory members that an instance lacks, by its declaration, its type and their supertypes in the standard. */
async function lacking(
  ours: Session,
  standard: Session,
  instance: ReferenceDescription["nodeId"] | string,
  declared: NodeIdLike[],
): Promise<string[]> {
  const [type] = await referencesOf(ours, instance, "HasTypeDefinition");
  const templates = [...declared];
  for (let id = type?.nodeId; id;) {
    templates.push(id);
    const supertypes = (await referencesOf(standard, id)).filter(
      ({ isForward, referenceTypeId }) =>
        !isForward && referenceTypeId.value === opcua.ReferenceTypeIds.HasSubtype,
    );
    id = supertypes[0]?.nodeId;
  }
  const members = (await Promise.all(templates.map((id) => referencesOf(standard, id, "Aggregates")))).flat();
  const children = await referencesOf(ours, instance, "Aggregates");
  const faults: string[] = [];
  for (const { nodeId, browseName } of members) {
    const [rule] = await referencesOf(standard, nodeId, "HasModellingRule");
    const isThere = children.some((child) => `${child.browseName}` === `${browseName}`);
    if (rule?.browseName.name === "Mandatory" && !isThere) faults.push(`${instance} lacks ${browseName}`);
  }
  for (const child of children) {
    const same = members.filter(({ browseName }) => `${child.browseName}` === `${browseName}`);
    faults.push(
      ...(await lacking(
        ours,
        standard,
        child.nodeId,
        same.map(({ nodeId }) => nodeId),
      )),
    );
  }
  return faults;
}

await using printer = await startPrinter("triangle");
const { session: ours, close } = await visit(printer.address);
// With the same namespace indexes on both sides, ids can be compared as text.
const addressSpace = AddressSpace.create();
for (const uri of (await ours.readNamespaceArray()).slice(1)) addressSpace.registerNamespace(uri);
const file = join(process.argv[2], "opcua", "Opc.Ua.AdditiveManufacturing.Nodeset2.xml");
await generateAddressSpace(addressSpace, nodesets.standard);
await loadCompanionSpecs(addressSpace);
await generateAddressSpace(addressSpace, file);
const standard = new PseudoSession(addressSpace);

const types = [...addressSpace.getNamespace(AM).nodeIterator()].filter(
  ({ nodeClass }) => nodeClass === NodeClass.ObjectType || nodeClass === NodeClass.DataType,
);
const faults = await lacking(ours, standard, "ns=1;s=Machine", []);
let compared = 0;
for (const { nodeId: type } of types) {
  const direct = await referencesOf(standard, type, "Aggregates");
  const members = [
    ...direct,
    ...(await partsOf(ours, type)),
    ...(await referencesOf(ours, type, "HasEncoding")),
  ];
  for (const id of new Set([`${type}`, ...members.map(({ nodeId }) => `${nodeId}`)])) {
    const theirs = await factsOf(standard, id);
    const mine = await factsOf(ours, id);
    // We may leave a deeper member out, but neither a type, a modelling rule nor anything else that a node says.
    const isOwed = (fact: string): boolean =>
      !/ to ns=/.test(fact) || fact.startsWith(`ns=0;i=${opcua.ReferenceTypeIds.HasTypeDefinition} `);
    for (const fact of mine.filter((each) => !theirs.includes(each)))
      faults.push(`${id}: only ours has ${fact}`);
    for (const fact of theirs.filter((each) => isOwed(each) && !mine.includes(each)))
      faults.push(`${id}: ours lacks ${fact}`);
    compared++;
  }
}
await close();
addressSpace.dispose();
console.log(
  [
    ...faults,
    `${types.length} types, ${compared} nodes and the machine compared: ${faults.length} differences`,
  ].join("\n"),
);
process.exitCode = faults.length > 0 || types.length === 0 ? 1 : 0;
