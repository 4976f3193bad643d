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
  /** Only where the kernel lies wholly on the image. */
  unpadded?: boolean;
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
  pool(x: T, options?: { unpadded: boolean }): T;
  /** The channels of one, and then those of the other. */
  concat(a: T, b: T): T;
  /** One cell, with the mean of each channel. */
  average(x: T): T;
  /** Names a feature map that is worth looking at. */
  mark(name: string, x: T): T;
}

/** A segmenter marks melted metal, and may score defects too. A classifier gives the logits of a patch's classes. */
export type Heads<T> = Partial<Record<"metal" | "defects" | "classes", T>>;

/** A network that calls `change` is also given the frame before, and gets what has changed since. */
export type Network = <T extends Features>(layers: Layers<T>, image: T, change: () => T) => Heads<T>;

/** By convolution: `NAME.weight` is [kernel row, kernel column, input, output], and `NAME.bias` is [output]. */
export type Weights = Record<string, Float32Array>;

/** The rows of a convolution's weights as a matrix; its columns are the outputs. */
export function fanIn({ kernel, inputs }: ConvSpec): number {
  return kernel * kernel * inputs;
}

type Window = Pick<ConvSpec, "kernel" | "stride" | "unpadded">;

/** That of `Layers.pool`. */
export const POOL = { kernel: 3, stride: 2 };

/** The cells to add before and after a row, so that its length shrinks by the stride alone. */
export function padding({ kernel, stride, unpadded }: Window): [before: number, after: number] {
  const both = unpadded ? 0 : Math.max(0, kernel - stride);
  return [both >> 1, both - (both >> 1)];
}

export function sideAfter(side: number, window: Window): number {
  const [before, after] = padding(window);
  return Math.floor((before + side + after - window.kernel) / window.stride) + 1;
}

/** What ONNX's convolutions and pools are told of such a window. */
export function windowOf(window: Window): Record<string, number[]> {
  const { kernel, stride } = window;
  const [before, after] = padding(window);
  return { kernel_shape: [kernel, kernel], strides: [stride, stride], pads: [before, before, after, after] };
}

/** The same network with as many channels in each convolution as these weights have, which pruning makes fewer. */
export function narrowed(network: Network, weights: Weights): Network {
  return <T extends Features>(layers: Layers<T>, image: T, change: () => T) =>
    network<T>(
      {
        conv: (x, spec) => layers.conv(x, { ...spec, outputs: weights[`${spec.name}.bias`].length }),
        relu: (x) => layers.relu(x),
        add: (a, b) => layers.add(a, b),
        multiply: (a, b) => layers.multiply(a, b),
        double: (x) => layers.double(x),
        pool: (x, options) => layers.pool(x, options),
        concat: (a, b) => layers.concat(a, b),
        average: (x) => layers.average(x),
        mark: (name, x) => layers.mark(name, x),
      },
      image,
      change,
    );
}
