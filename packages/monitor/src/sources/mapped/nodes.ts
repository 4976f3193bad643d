import { allowLargeValues } from "@bedtwin/protocol";
import { BedtwinError, InputError } from "@bedtwin/scene";
import {
  AttributeIds,
  BrowseDirection,
  coerceNodeId,
  DataType,
  findBasicDataType,
  type ReadValueIdOptions,
  type StatusCode,
  Variant,
  VariantArrayType,
} from "node-opcua-client";
import type { OpcUaConnection } from "../opcua/connection.ts";
import { type Scalar, splitNodeId, type VerdictStep } from "./node-map.ts";
import { readInRanges } from "./read-in-ranges.ts";

/** A step of a verdict, ready to be taken. `fill` replaces the placeholders among its values. */
export type NodeCommand = (fill: (value: Scalar) => Scalar) => Promise<StatusCode>;

const MAY_WRITE = 2;
const STAND_INS: Record<string, Scalar> = { $layer: 1 };

/** The nodes of any server, by their ids as a node map writes them. `field` names the place in the map. */
export class MappedNodes {
  readonly #connection: OpcUaConnection;
  readonly #namespace: string | undefined;

  constructor(connection: OpcUaConnection, namespace?: string) {
    this.#connection = connection;
    this.#namespace = namespace;
    allowLargeValues();
  }

  /** In one request. A value whose status is not good is undefined. */
  async read<Field extends string>(
    ids: Partial<Record<Field, string>>,
    attributeId = AttributeIds.Value,
  ): Promise<Partial<Record<Field, unknown>>> {
    const given = Object.entries<string | undefined>(ids).filter(([, id]) => id) as [string, string][];
    if (given.length === 0) return {};
    const nodes = given.map(([field, id]) => ({ nodeId: this.#resolve(field, id), attributeId }));
    const values = await this.#connection.ask((session) => session.read(nodes));
    const entries = given.map(([field, id], at) => {
      const { statusCode, value } = values[at];
      this.#check(field, id, statusCode);
      return [field, statusCode.isGoodish() ? plain(value) : undefined];
    });
    return Object.fromEntries(entries);
  }

  /** The same for one value that may not fit in a message, such as a frame. */
  readLarge(field: string, id: string): Promise<unknown> {
    const nodeId = this.#resolve(field, id);
    const tooLarge = (cause: string): BedtwinError =>
      this.mistake(
        field,
        `cannot send ${id}, which is too large (${cause}). Let it serve index ranges or larger messages, or write frames to a folder`,
      );
    return readInRanges(async (range) => {
      const item = {
        nodeId,
        attributeId: AttributeIds.Value,
        indexRange: range?.join(":"),
      } as ReadValueIdOptions;
      const { statusCode, value } = await this.#connection
        .ask((session) => session.read(item))
        .catch((error: Error) => {
          // node-opcua gives a refusal's status code only within its message.
          const [cause] =
            /Bad\w*(TooLarge|LimitsExceeded)|max [\w ]+ exceeded/.exec(String(error.cause)) ?? [];
          throw cause ? tooLarge(cause) : error;
        });
      this.#check(field, id, statusCode);
      return { statusCode, value: value.value };
    }, tooLarge);
  }

  /** Checks all that can be checked beforehand, so that a mistake does not first show when a pause is due. */
  async command(field: string, step: VerdictStep): Promise<NodeCommand> {
    const ask = this.#connection.ask.bind(this.#connection);
    const isWrite = "write" in step;
    const id = isWrite ? step.write : step.call;
    const right = isWrite ? AttributeIds.UserAccessLevel : AttributeIds.UserExecutable;
    const allowed = (await this.read({ [field]: id }, right))[field];
    if (!(isWrite ? Number(allowed) & MAY_WRITE : allowed))
      throw this.mistake(field, `does not let this user ${isWrite ? "write" : "call"} ${id}`);
    const nodeId = coerceNodeId(this.#resolve(field, id));

    const values = isWrite ? [step.value] : step.with;
    const types = await ask(async (session) => {
      if (isWrite) return [await session.getBuiltInDataType(nodeId)];
      const { inputArguments } = await session.getArgumentDefinition(nodeId);
      return Promise.all(inputArguments.map(({ dataType }) => findBasicDataType(session, dataType)));
    });
    if (types.length !== values.length)
      throw this.mistake(
        field,
        `takes ${types.length} arguments for ${id}, and the map gives ${values.length}`,
      );
    const variants = (fill: Parameters<NodeCommand>[0]): Variant[] =>
      values.map((value, at) => {
        const variant = toVariant(types[at], fill(value));
        if (variant) return variant;
        throw this.mistake(field, `wants a ${DataType[types[at]]} for ${id}, which ${value} is not`);
      });
    variants((value) => STAND_INS[String(value)] ?? value);

    if (isWrite) {
      return (fill) => {
        const write = { nodeId, attributeId: AttributeIds.Value, value: { value: variants(fill)[0] } };
        return ask((session) => session.write(write));
      };
    }
    const objectId = step.on ? this.#resolve(field, step.on) : await this.#holderOf(field, id);
    await this.read({ [field]: step.on ?? objectId }, AttributeIds.NodeClass);
    return async (fill) => {
      const call = { objectId, methodId: nodeId, inputArguments: variants(fill) };
      return (await ask((session) => session.call(call))).statusCode;
    };
  }

  mistake(field: string, problem: string): BedtwinError {
    const { address } = this.#connection;
    return new InputError("bad-node-map", `${address} ${problem}. Check ${field} in the node map.`);
  }

  #check(field: string, id: string, { name }: StatusCode): void {
    if (name.startsWith("BadNodeId")) throw this.mistake(field, `has no node ${id}`);
    if (/^Bad(AttributeIdInvalid|NotReadable|UserAccessDenied)/.test(name))
      throw this.mistake(field, `answers ${name} for ${id}`);
  }

  async #holderOf(field: string, id: string): Promise<string> {
    const nodeId = this.#resolve(field, id);
    const { references } = await this.#connection.ask((session) =>
      session.browse({
        nodeId,
        browseDirection: BrowseDirection.Inverse,
        referenceTypeId: "HasComponent",
        includeSubtypes: true,
      }),
    );
    if (references?.length === 1) return references[0].nodeId.toString();
    throw this.mistake(field, `does not tell which object ${id} belongs to, so name it with "on"`);
  }

  /** A namespace's index may change when its server restarts, so it is looked up on each connection. */
  #resolve(field: string, id: string): string {
    const { index, uri = this.#namespace, name } = splitNodeId(id);
    const { namespaces } = this.#connection;
    const found = index ?? (uri === undefined ? 0 : namespaces.indexOf(uri));
    if (found === -1) throw this.mistake(field, `has no namespace ${uri}, only ${namespaces.join(", ")}`);
    try {
      return coerceNodeId(`ns=${found};${name}`).toString();
    } catch {
      throw this.mistake(field, `cannot have a node ${id}`);
    }
  }
}

function plain({ dataType, arrayType, value }: Variant): unknown {
  if (arrayType !== VariantArrayType.Scalar) return value;
  if (dataType === DataType.LocalizedText) return value.text;
  if (dataType === DataType.UInt64) return value[0] * 2 ** 32 + value[1];
  return dataType === DataType.Int64 ? (value[0] | 0) * 2 ** 32 + value[1] : value;
}

/** Undefined if the value does not suit the type. A PLC refuses any type but the node's own. */
function toVariant(dataType: DataType, value: Scalar): Variant | undefined {
  const isText = dataType === DataType.String || dataType === DataType.LocalizedText;
  const number = Number(value);
  const isWhole = dataType === DataType.Float || dataType === DataType.Double || Number.isInteger(number);
  if (!isText && (Number.isNaN(number) || !isWhole || dataType > DataType.Double)) return undefined;
  try {
    const typed = isText ? String(value) : dataType === DataType.Boolean ? number !== 0 : number;
    return new Variant({ dataType, arrayType: VariantArrayType.Scalar, value: typed });
  } catch {
    return undefined;
  }
}
