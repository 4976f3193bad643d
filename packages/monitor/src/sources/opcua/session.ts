import {
  type Inputs,
  METHODS,
  type Method,
  type Outputs,
  PRINTER_NAMESPACE,
  REFUSALS,
  type Refusal,
  VARIABLES,
  type VariableGroup,
  type Variables,
  fromVariants,
  refusal,
  splitMethod,
  toVariants,
} from "@bedtwin/protocol";
import { BedtwinError } from "@bedtwin/scene";
import type { VariantOptions } from "node-opcua-client";
import type { OpcUaConnection } from "./connection.ts";

/** Reads and calls a bedtwin printer's nodes by name, and puts every failure in the user's terms. */
export class PrinterSession {
  readonly #connection: OpcUaConnection;
  readonly #namespace: number;

  constructor(connection: OpcUaConnection) {
    this.#connection = connection;
    this.#namespace = connection.namespaces.indexOf(PRINTER_NAMESPACE);
    if (this.#namespace >= 0) return;
    throw new BedtwinError(
      "not-a-printer",
      `The OPC UA server at ${connection.address} is not a bedtwin printer. To watch it, give a --node-map.`,
    );
  }

  /** All of a group's variables, as they stood at one instant. */
  async read<G extends VariableGroup>(group: G): Promise<Variables<G>> {
    const nodes = Object.keys(VARIABLES[group]).map((name) => ({ nodeId: this.#id(`${group}.${name}`) }));
    const values = await this.#connection.ask((session) => session.read(nodes));
    const bad = values.find(({ statusCode }) => !statusCode.isGood());
    if (bad) throw this.#failure(group, bad.statusCode.name);
    return fromVariants(
      VARIABLES[group],
      values.map(({ value }) => value),
    );
  }

  async call<M extends Method>(method: M, inputs: Inputs<M>): Promise<Outputs<M>> {
    const { statusCode, outputArguments } = await this.#connection.ask((session) =>
      session.call({
        objectId: this.#id(splitMethod(method)[0]),
        methodId: this.#id(method),
        inputArguments: toVariants(METHODS[method].inputs, inputs) as VariantOptions[],
      }),
    );
    if (!statusCode.isGood()) throw this.#failure(method, statusCode.name);
    return fromVariants(METHODS[method].outputs, outputArguments ?? []) as Outputs<M>;
  }

  close(): Promise<void> {
    return this.#connection.close();
  }

  #id(name: string): string {
    return `ns=${this.#namespace};s=${name}`;
  }

  #failure(node: string, status: string): BedtwinError {
    const code = (Object.keys(REFUSALS) as Refusal[]).find((key) => REFUSALS[key].status === status);
    const unexpected = `The printer at ${this.#connection.address} answered ${status} for ${node}.`;
    return code ? refusal(code) : new BedtwinError("printer-error", unexpected);
  }
}
