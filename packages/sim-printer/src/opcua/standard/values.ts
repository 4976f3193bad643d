import type { BaseNode, UAObject, UAVariable } from "node-opcua-address-space";
import {
  DataType,
  DataValue,
  type StatusCode,
  StatusCodes,
  Variant,
  VariantArrayType,
} from "node-opcua-client";

/** The node at a path of names below another, whatever their namespaces. */
export function nodeAt<Node extends BaseNode = UAObject>(parent: BaseNode, path: string): Node {
  return path.split("/").reduce((node, name) => {
    const child = node
      .findReferencesExAsObject("Aggregates")
      .find(({ browseName }) => browseName.name === name);
    if (!child) throw new Error(`${node.nodeId} has no ${name}`);
    return child;
  }, parent) as Node;
}

/** Sets a variable, which subscribers hear of at once. Undefined means that there is no reading. */
export function setValue(parent: BaseNode, path: string, value: unknown, atMs = Date.now()): void {
  const variable = nodeAt<UAVariable>(parent, path);
  variable.minimumSamplingInterval = 0;
  variable.setValueFromSource(variantFor(variable, value ?? 0), statusOf(value), new Date(atMs));
}

/** For a value that is worked out only when it is read or sampled. */
export function computeOnRead(parent: BaseNode, path: string, get: () => unknown, atMs: () => number): void {
  const variable = nodeAt<UAVariable>(parent, path);
  const read = (): DataValue => {
    const value = get();
    return new DataValue({
      value: variantFor(variable, value ?? 0),
      statusCode: statusOf(value),
      sourceTimestamp: new Date(atMs()),
    });
  };
  variable.minimumSamplingInterval = 100;
  variable.bindVariable({ timestamped_get: read }, true);
}

/** Puts a state machine in one of the states that its type declares. */
export function setState(machine: UAObject, name: string, atMs: number): void {
  const state = nodeAt(machine.typeDefinitionObj, name);
  setValue(machine, "CurrentState", name, atMs);
  setValue(machine, "CurrentState/Id", state.nodeId, atMs);
  if (nodeAt(machine, "CurrentState").getChildByName("Number"))
    setValue(machine, "CurrentState/Number", stateNumber(machine, name), atMs);
}

export function stateNumber(machine: UAObject, name: string): number {
  return nodeAt<UAVariable>(machine.typeDefinitionObj, `${name}/StateNumber`).readValue().value.value;
}

export function statusOf(value: unknown): StatusCode {
  return value === undefined ? StatusCodes.BadNoData : StatusCodes.Good;
}

export function variantFor(variable: UAVariable, value: unknown): Variant {
  // The abstract type Number, which the standard uses for measurements, has no basic type.
  const basic = variable.getBasicDataType();
  return new Variant({
    dataType: basic === DataType.Variant ? DataType.Double : basic,
    arrayType: Array.isArray(value) ? VariantArrayType.Array : VariantArrayType.Scalar,
    value,
  });
}
