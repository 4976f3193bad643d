import type { Features, Heads, Layers } from "../graph/layers.ts";
import type { Architecture } from "./architecture.ts";

export const xceptionUNet: Architecture = {
  summary:
    'The Xception-style U-Net of "Powder Bed Monitoring Using Semantic Image Segmentation to Detect Failures during 3D\n' +
    'Metal Printing". From one grey picture of a metal powder bed it marks freshly melted metal. It knows no defects.',
  network,
  batch: { crops: 8, sidePx: 128 },
  steps: 7500,
  rate: 0.003,
  halved: true,
};

/**
 * Three things are written as the simpler operations that they equal once trained: batch normalisation is part of the
 * convolution before it, a transposed convolution of stride 1 is a plain one, and a softmax of two classes is one logit.
 */
function network<T extends Features>(layers: Layers<T>, image: T): Heads<T> {
  const conv = (name: string, x: T, outputs: number, kernel: number, gain: number, stride = 1): T =>
    layers.conv(x, { name, outputs, kernel, stride, gain });
  const separable = (name: string, x: T, outputs: number, gain: number): T => {
    const each = {
      name: `${name}.each`,
      outputs: x.channels,
      kernel: 3,
      stride: 1,
      gain: 0.7,
      depthwise: true,
    };
    return conv(name, layers.conv(x, each), outputs, 1, gain);
  };

  // Grain is only 0.02 in log grey, hence the gain.
  let x = layers.mark("entry", layers.relu(conv("entry", image, 32, 3, 4, 2)));
  for (const width of [64, 128, 256]) {
    const name = `down${width}`;
    const inner = layers.relu(separable(`${name}.a`, layers.relu(x), width, 1));
    const block = layers.pool(separable(`${name}.b`, inner, width, 0.5));
    x = layers.mark(name, layers.add(block, conv(`${name}.around`, x, width, 1, 0.6, 2)));
  }
  for (const width of [256, 128, 64, 32]) {
    const name = `up${width}`;
    const inner = layers.relu(conv(`${name}.a`, layers.relu(x), width, 3, 1));
    const sum = layers.add(conv(`${name}.b`, inner, width, 3, 0.5), conv(`${name}.around`, x, width, 1, 0.6));
    // Adding before doubling gives the same result as after, in less time.
    x = layers.double(layers.mark(name, sum));
  }
  return { metal: conv("metal", x, 1, 3, 0.2) };
}
