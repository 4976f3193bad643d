/** A convolution's name and shape. */
export interface ConvSpec {
  name: string;
  inputs: number;
  outputs: number;
  /** Odd with a stride of 1. Otherwise the stride, or twice it on the image itself. */
  kernel: number;
  stride: number;
  /** The size of its first weights, where 1 keeps the strength of a signal through a ReLU. */
  gain: number;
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
}

export type Network<Head extends string> = <T extends Features>(
  layers: Layers<T>,
  image: T,
) => Record<Head, T>;

/** By convolution: `NAME.weight` is [kernel row, kernel column, input, output], and `NAME.bias` is [output]. */
export type Weights = Record<string, Float32Array>;

export function listConvs(network: Network<string>): ConvSpec[] {
  const convs: ConvSpec[] = [];
  const conv = (x: Features, spec: Omit<ConvSpec, "inputs">): Features => {
    convs.push({ ...spec, inputs: x.channels });
    return { channels: spec.outputs };
  };
  network<Features>(
    { conv, relu: (x) => x, add: (x) => x, multiply: (x) => x, double: (x) => x },
    { channels: 1 },
  );
  return convs;
}

/** The rows of a convolution's weights as a matrix; its columns are the outputs. */
export function fanIn({ kernel, inputs }: ConvSpec): number {
  return kernel * kernel * inputs;
}
