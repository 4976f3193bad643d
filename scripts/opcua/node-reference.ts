// The text of docs/reference/opc-ua-nodes.md, from what a running printer shows to a client.
import { REFUSALS } from "@bedtwin/protocol";
import type {
  Argument,
  ClientSession,
  LocalizedText,
  NodeId,
  QualifiedName,
  ReferenceDescription,
} from "node-opcua-client";
import { pageOf, pageStart, table } from "../reference/markdown.ts";
import { attributeOf, opcua, partsOf } from "./visit.ts";

export const NODE_REFERENCE = new URL("../../docs/reference/opc-ua-nodes.md", import.meta.url);

const { NodeClass } = opcua;
/** What every variable or method of its kind has, and would only lengthen the page. */
const DETAILS =
  /-(InputArguments|OutputArguments|EngineeringUnits|EURange|Category|Severity|SignalTag|Id|Number)$/;

export async function nodeReference(session: ClientSession): Promise<string> {
  const all = await partsOf(session, "ns=1;s=Machine");
  const nodes = all.filter((node) => !DETAILS.test(idOf(node)) && !/^Alarms\.\w+-/.test(idOf(node)));
  const own = nodes.filter((node) => !/^(Machine-|Alarms\.|Printer$)/.test(idOf(node)));
  const page = [
    pageStart("OPC UA nodes"),
    "Every id below is a string in the namespace `urn:bedtwin:printer`, as in `ns=1;s=Status.State`, and is the same in\n" +
      "every run. [OPC UA](../opc-ua.md) says how they work together.",
    "## Namespaces",
    table(
      ["Index", "URI"],
      (await session.readNamespaceArray()).map((uri, index) => [`${index}`, `\`${uri}\``]),
    ),
    "## Objects/Printer",
    "Anyone may read the variables, and nobody may write them. Only [operators](../security.md#roles) may call a method, unless\nit is open to observers.",
  ];
  for (const object of own.filter(({ nodeClass }) => nodeClass === NodeClass.Object)) {
    const members = (nodeClass: number): ReferenceDescription[] =>
      own.filter((node) => node.nodeClass === nodeClass && idOf(node).startsWith(`${idOf(object)}.`));
    page.push(
      `### ${idOf(object)}`,
      `${await descriptionOf(session, object.nodeId)}.`,
      table(
        ["Variable", "Type", "Meaning"],
        await Promise.all(members(NodeClass.Variable).map((node) => variableRow(session, node))),
      ),
      table(
        ["Method", "Takes", "Returns", "Meaning"],
        await Promise.all(members(NodeClass.Method).map((node) => methodRow(session, node))),
      ),
    );
  }

  const standard = nodes.filter(
    (node) => idOf(node).startsWith("Machine-") && node.nodeClass !== NodeClass.Object,
  );
  const standardRow = async (node: ReferenceDescription): Promise<string[]> => {
    if (node.nodeClass === NodeClass.Method) return [code(node), "Method", ""];
    const unit = await attributeOf<{ displayName: LocalizedText } | null>(
      session,
      `${node.nodeId}-EngineeringUnits`,
      "Value",
    );
    const holder = unit && (await descriptionOf(session, String(node.nodeId).replace(/-\w+$/, "")));
    return [
      code(node),
      await typeOf(session, node.nodeId),
      unit ? `${unit.displayName.text}. ${holder}` : "",
    ];
  };
  const alarms = nodes.filter((node) => idOf(node).startsWith("Alarms."));
  page.push(
    "## Objects/Machines/bedtwin",
    "The object `Machine` is an `AdditiveManufacturingType`. An id is the node's path, and OPC 40540 says what each means.",
    table(["Node", "Type", "Unit and meaning"], await Promise.all(standard.map(standardRow))),
    "## Alarms",
    table(
      ["Alarm", "Is active while"],
      await Promise.all(alarms.map(async (node) => [code(node), await descriptionOf(session, node.nodeId)])),
    ),
    "## Refusals",
    table(
      ["Status code", "Means"],
      Object.values(REFUSALS).map(({ status, message }) => [`\`${status}\``, message]),
    ),
  );
  return pageOf(page);
}

async function variableRow(session: ClientSession, node: ReferenceDescription): Promise<string[]> {
  return [code(node), await typeOf(session, node.nodeId), await descriptionOf(session, node.nodeId)];
}

async function methodRow(session: ClientSession, node: ReferenceDescription): Promise<string[]> {
  const list = async (side: string): Promise<string> => {
    const fields =
      (await attributeOf<Argument[] | null>(session, `${node.nodeId}-${side}Arguments`, "Value")) ?? [];
    const named = fields.map(
      async ({ name, dataType, valueRank }) => `\`${name}\` ${await typeName(session, dataType, valueRank)}`,
    );
    return (await Promise.all(named)).join(", ");
  };
  const isOpen = await attributeOf<unknown[] | null>(session, node.nodeId, "RolePermissions");
  const meaning = `${await descriptionOf(session, node.nodeId)}${isOpen?.length ? ". Open to observers" : ""}`;
  return [code(node), await list("Input"), await list("Output"), meaning];
}

async function typeOf(session: ClientSession, id: NodeId): Promise<string> {
  return typeName(
    session,
    await attributeOf(session, id, "DataType"),
    await attributeOf(session, id, "ValueRank"),
  );
}

async function typeName(session: ClientSession, dataType: NodeId, valueRank: number): Promise<string> {
  return `${(await attributeOf<QualifiedName>(session, dataType, "BrowseName")).name}${valueRank === 1 ? "[]" : ""}`;
}

async function descriptionOf(session: ClientSession, id: NodeId | string): Promise<string> {
  return (await attributeOf<LocalizedText>(session, id, "Description")).text ?? "";
}

function idOf({ nodeId }: ReferenceDescription): string {
  return String(nodeId.value);
}

function code(node: ReferenceDescription): string {
  return `\`${idOf(node)}\``;
}
