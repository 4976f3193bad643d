/** A convolution's name and shape. */
export interface ConvSpec {
  name: string;
  inputs: number;
  outputs: number;
  /** Odd with a stride of 1. With another stride it is no larger than that, except on the image itself. */
  kernel: number;
  stride: number;
  /** The size of its first weights, where 1 keeps the strength of a signal through a ReLU. */
  gain: number;
  /** Each channel is filtered by itself, with a stride of 1. */
  depthwise?: boolean;
}

/** A feature map, as far as a network needs to know it. */
export interface Features {
  channels: number;
}

/** What a network is written in, once, to be built both for training and for inference. */
export interface Layers<T extends Features> {
  /** With a bias, and padded with zeros so that the size shrinks by the stride alone. */
  conv(x: T, spec: Omit<ConvSpec, "inputs">): T;
  relu(x: T): T;
  add(a: T, b: T): T;
  multiply(a: T, b: T): T;
  /** Repeats each cell two by two. */
  double(x: T): T;
  /** The largest of each three by three cells, at every other one. */
  pool(x: T): T;
}

/** A network marks melted metal, and may score defects too. */
export interface Heads<T> {
  metal: T;
  defects?: T;
}

export type Network = <T extends Features>(layers: Layers<T>, image: T) => Heads<T>;

/** By convolution: `NAME.weight` is [kernel row, kernel column, input, output], and `NAME.bias` is [output]. */
export type Weights = Record<string, Float32Array>;

/** A network's convolutions and heads, without building it. */
export function survey(network: Network): { convs: ConvSpec[]; heads: Heads<Features> } {
  const convs: ConvSpec[] = [];
  const conv = (x: Features, spec: Omit<ConvSpec, "inputs">): Features => {
    convs.push({ ...spec, inputs: spec.depthwise ? 1 : x.channels });
    return { channels: spec.outputs };
  };
  const same = (x: Features): Features => x;
  const layers = { conv, relu: same, add: same, multiply: same, double: same, pool: same };
  return { convs, heads: network<Features>(layers, { channels: 1 }) };
}

/** The rows of a convolution's weights as a matrix; its columns are the outputs. */
export function fanIn({ kernel, inputs }: ConvSpec): number {
  return kernel * kernel * inputs;
}

/** The cells to add before and after a row, so that its length shrinks by the stride alone. */
export function padding(kernel: number, stride: number): [before: number, after: number] {
  const both = Math.max(0, kernel - stride);
  return [both >> 1, both - (both >> 1)];
}

/** What ONNX's convolutions and pools are told of such a window. */
export function windowOf(kernel: number, stride: number): Record<string, number[]> {
  const [before, after] = padding(kernel, stride);
  return { kernel_shape: [kernel, kernel], strides: [stride, stride], pads: [before, before, after, after] };
}
