import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { getFloat16, setFloat16 } from "@petamoriken/float16";
import {
  AttributeProto_AttributeType as AttributeType,
  type AttributeProtoSchema,
  TensorProto_DataType as DataType,
  ModelProtoSchema,
  type NodeProtoSchema,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from "onnx-buf";

/** The name of a tensor in a graph. */
export type Value = string;

/** A size, or the name of one that the caller chooses at each run. */
type Dimension = number | string;

/** Numbers are integers. */
type Attributes = Record<string, number | number[] | string | { float: number }>;

const DATA_TYPES = {
  Float32Array: DataType.FLOAT,
  Int8Array: DataType.INT8,
  Uint8Array: DataType.UINT8,
  Int32Array: DataType.INT32,
  BigInt64Array: DataType.INT64,
};

/** Builds an ONNX model, one operator at a time. */
export class Graph {
  readonly #nodes: MessageInitShape<typeof NodeProtoSchema>[] = [];
  readonly #constants: MessageInitShape<typeof TensorProtoSchema>[] = [];
  readonly #inputs: MessageInitShape<typeof ValueInfoProtoSchema>[] = [];
  readonly #outputs: MessageInitShape<typeof ValueInfoProtoSchema>[] = [];

  input(name: string, shape: readonly Dimension[]): Value {
    this.#inputs.push(port(name, shape));
    return name;
  }

  output(name: string, value: Value, shape: readonly Dimension[]): void {
    this.#nodes.push({ opType: "Identity", input: [value], output: [name] });
    this.#outputs.push(port(name, shape));
  }

  /** The typed array's class sets the constant's type. */
  constant(
    data: Float32Array | Int8Array | Uint8Array | Int32Array | BigInt64Array,
    shape: readonly number[] = [data.length],
    name = `constant${this.#constants.length}`,
  ): Value {
    this.#constants.push({
      name,
      dims: shape.map(BigInt),
      dataType: DATA_TYPES[data[Symbol.toStringTag]],
      rawData: new Uint8Array(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength),
    });
    return name;
  }

  /** A float32 constant that the file holds in half the room. The runtime widens it once, as it loads. */
  halved(data: Float32Array, shape: readonly number[], name: string): Value {
    const halves = new DataView(new ArrayBuffer(2 * data.length));
    data.forEach((value, at) => setFloat16(halves, 2 * at, value, true));
    const rawData = new Uint8Array(halves.buffer);
    this.#constants.push({ name, dims: shape.map(BigInt), dataType: DataType.FLOAT16, rawData });
    return this.op("Cast", [name], { to: DataType.FLOAT });
  }

  scalar(value: number): Value {
    return this.constant(Float32Array.of(value), []);
  }

  /** A shape or a list of axes, for the operators that take one as a tensor. */
  integers(values: readonly number[]): Value {
    return this.constant(BigInt64Array.from(values, BigInt));
  }

  /** Adds an operator with one output. A number among its inputs is a float32 scalar. */
  op(opType: string, inputs: readonly (Value | number)[], attributes: Attributes = {}): Value {
    return this.ops(1, opType, inputs, attributes)[0];
  }

  /** The same, for one with so many outputs. */
  ops(count: number, opType: string, inputs: readonly (Value | number)[], attributes: Attributes): Value[] {
    const name = `${opType}${this.#nodes.length}`;
    const output = Array.from({ length: count }, (_, at) => (at === 0 ? name : `${name}.${at}`));
    this.#nodes.push({
      opType,
      input: inputs.map((input) => (typeof input === "number" ? this.scalar(input) : input)),
      output,
      attribute: Object.entries(attributes).map(([key, value]) => attribute(key, value)),
    });
    return output;
  }

  reshape(value: Value, shape: readonly number[]): Value {
    return this.op("Reshape", [value, this.integers(shape)]);
  }

  encode(name = "bedtwin", description = ""): Uint8Array {
    const graph = {
      name,
      node: this.#neededNodes(),
      initializer: this.#constants,
      input: this.#inputs,
      output: this.#outputs,
    };
    const header = { irVersion: 8n, opsetImport: [{ version: 17n }], producerName: "bedtwin" };
    return toBinary(ModelProtoSchema, create(ModelProtoSchema, { ...header, docString: description, graph }));
  }

  /** The runtime would compute even those that lead to no output. */
  #neededNodes(): MessageInitShape<typeof NodeProtoSchema>[] {
    const needed = new Set(this.#outputs.map(({ name }) => name));
    for (const { input, output } of this.#nodes.toReversed())
      if (output!.some((value) => needed.has(value))) input!.forEach((value) => needed.add(value));
    return this.#nodes.filter(({ output }) => output!.some((value) => needed.has(value)));
  }
}

/** The name of an ONNX model's graph, and its constants that are floats. Throws if the bytes are not a model. */
export function readGraph(model: Uint8Array): { name: string; constants: Map<string, Float32Array> } {
  const { name, initializer } = fromBinary(ModelProtoSchema, model).graph!;
  const constants = new Map<string, Float32Array>();
  for (const { name: key, dataType, rawData } of initializer) {
    const { buffer } = new Uint8Array(rawData);
    if (dataType === DataType.FLOAT) constants.set(key, new Float32Array(buffer));
    if (dataType !== DataType.FLOAT16) continue;
    const halves = new DataView(buffer);
    constants.set(
      key,
      new Float32Array(buffer.byteLength / 2).map((_, at) => getFloat16(halves, 2 * at, true)),
    );
  }
  return { name, constants };
}

function port(name: string, shape: readonly Dimension[]): MessageInitShape<typeof ValueInfoProtoSchema> {
  const dim = shape.map((size) => ({
    value:
      typeof size === "number"
        ? { case: "dimValue" as const, value: BigInt(size) }
        : { case: "dimParam" as const, value: size },
  }));
  return {
    name,
    type: { value: { case: "tensorType", value: { elemType: DataType.FLOAT, shape: { dim } } } },
  };
}

function attribute(name: string, value: Attributes[string]): MessageInitShape<typeof AttributeProtoSchema> {
  if (typeof value === "number") return { name, type: AttributeType.INT, i: BigInt(value) };
  if (typeof value === "string")
    return { name, type: AttributeType.STRING, s: new TextEncoder().encode(value) };
  if (Array.isArray(value)) return { name, type: AttributeType.INTS, ints: value.map(BigInt) };
  return { name, type: AttributeType.FLOAT, f: value.float };
}
