import {
  BedtwinError,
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
} from "@bedtwin/scene";
import {
  type ClientSession,
  LogLevel,
  OPCUAClient,
  type VariantOptions,
  setLogLevel,
} from "node-opcua-client";
import { InMemoryCertificateKeyPairProvider } from "node-opcua-common";
import { lostPrinter } from "./lost-printer.ts";

const APPLICATION_URI = "urn:bedtwin:monitor";
const CONNECT_MS = 4000;
const ANSWER_MS = 30_000;
/** Every message, however short, allocates a whole chunk at both ends. */
const CHUNK_BYTES = 128 * 1024;

let certificate: Promise<InMemoryCertificateKeyPairProvider> | undefined;

/** OPC UA wants a certificate even where nothing is encrypted. This one lasts as long as the process. */
export function ownCertificate(): Promise<InMemoryCertificateKeyPairProvider> {
  return (certificate ??= (async () => {
    const provider = new InMemoryCertificateKeyPairProvider();
    await provider.ensureCertificateExists({
      subject: "/CN=bedtwin monitor",
      applicationUri: APPLICATION_URI,
      dns: ["localhost"],
    });
    return provider;
  })());
}

/** Reads and calls a printer's nodes by name, and puts every failure in the user's terms. */
export class Session {
  readonly #address: string;
  readonly #client: OPCUAClient;
  readonly #session: ClientSession;
  readonly #namespace: number;
  #closing?: Promise<void>;

  private constructor(address: string, client: OPCUAClient, session: ClientSession, namespace: number) {
    this.#address = address;
    this.#client = client;
    this.#session = session;
    this.#namespace = namespace;
  }

  static async open(address: string): Promise<Session> {
    setLogLevel(LogLevel.Critic);
    const client = OPCUAClient.create({
      applicationName: "bedtwin monitor",
      applicationUri: APPLICATION_URI,
      certificateKeyPairProvider: await ownCertificate(),
      connectionStrategy: { maxRetry: 0 },
      // The printer calls itself 127.0.0.1, and the user may say localhost.
      endpointMustExist: false,
      keepSessionAlive: true,
      transportTimeout: CONNECT_MS,
      transportSettings: { sendBufferSize: CHUNK_BYTES, receiveBufferSize: CHUNK_BYTES },
      defaultTransactionTimeout: ANSWER_MS,
    });
    try {
      await client.connect(address);
      const session = await client.createSession();
      const namespace = (await session.readNamespaceArray()).indexOf(PRINTER_NAMESPACE);
      if (namespace >= 0) return new Session(address, client, session, namespace);
    } catch (cause) {
      await client.disconnect();
      throw new BedtwinError(
        "printer-unreachable",
        `No printer answers at ${address}. Check the address, or start one with "bedtwin printer".`,
        { cause },
      );
    }
    await client.disconnect();
    throw new BedtwinError(
      "not-a-printer",
      `The OPC UA server at ${address} has no ${PRINTER_NAMESPACE} namespace, so it is not a bedtwin printer.`,
    );
  }

  /** All of a group's variables, as they stood at one instant. */
  async read<G extends VariableGroup>(group: G): Promise<Variables<G>> {
    const nodes = Object.keys(VARIABLES[group]).map((name) => ({ nodeId: this.#id(`${group}.${name}`) }));
    const values = await this.#ask(() => this.#session.read(nodes));
    const bad = values.find(({ statusCode }) => !statusCode.isGood());
    if (bad) throw this.#unexpected(group, bad.statusCode.name);
    return fromVariants(
      VARIABLES[group],
      values.map(({ value }) => value),
    );
  }

  async call<M extends Method>(method: M, inputs: Inputs<M>): Promise<Outputs<M>> {
    const { statusCode, outputArguments } = await this.#ask(() =>
      this.#session.call({
        objectId: this.#id(splitMethod(method)[0]),
        methodId: this.#id(method),
        inputArguments: toVariants(METHODS[method].inputs, inputs) as VariantOptions[],
      }),
    );
    if (statusCode.isGood())
      return fromVariants(METHODS[method].outputs, outputArguments ?? []) as Outputs<M>;
    const code = (Object.keys(REFUSALS) as Refusal[]).find((key) => REFUSALS[key].status === statusCode.name);
    throw code ? refusal(code) : this.#unexpected(method, statusCode.name);
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#client.disconnect());
  }

  async #ask<T>(request: () => Promise<T>): Promise<T> {
    try {
      return await request();
    } catch (cause) {
      throw lostPrinter(this.#address, cause);
    }
  }

  #id(name: string): string {
    return `ns=${this.#namespace};s=${name}`;
  }

  #unexpected(node: string, status: string): BedtwinError {
    return new BedtwinError(
      "printer-error",
      `The printer at ${this.#address} answered ${status} for ${node}.`,
    );
  }
}
