import { PATCH_CLASSES } from "@bedtwin/monitor";
import type { Features, Heads, Layers } from "../graph/layers.ts";
import type { Architecture } from "./architecture.ts";

const SUMMARY =
  'The SqueezeNet of "Research on an Online Monitoring Device for the Powder Laying Process of Laser Powder Bed Fusion".\n' +
  "It sorts each patch of 50 pixels of a recoated bed into sound powder or one of five defects";

/** Each fire module's squeeze channels, between poolings. Each of its two expansions has four times as many. */
const STAGES = [
  [16, 16],
  [32, 32],
  [48, 48, 64, 64],
];

export const squeezeNet: Architecture = {
  summary: `${SUMMARY}, and also sees the 100 and 224\npixels round it.`,
  network,
  patches: "multiscale",
  batch: { crops: 12, sidePx: 224 },
  steps: 7500,
  rate: 0.002,
  halved: true,
  prime(weights) {
    // A class whose ReLU starts shut would never learn.
    weights["classes.bias"].fill(2);
  },
};

export const singleScaleSqueezeNet: Architecture = {
  ...squeezeNet,
  summary: `${SUMMARY}, from the patch alone.`,
  patches: "patch",
};

/** SqueezeNet 1.1. Its dropout is left out, as no patch is seen twice. */
function network<T extends Features>(layers: Layers<T>, image: T): Heads<T> {
  const conv = (name: string, x: T, outputs: number, kernel: number, gain = 1): T =>
    layers.relu(layers.conv(x, { name, outputs, kernel, stride: 1, gain }));

  // Grain is only 2% of the grey, hence the gain.
  const entry = { name: "conv1", outputs: 64, kernel: 3, stride: 2, gain: 6, unpadded: true };
  let x = layers.mark("conv1", layers.conv(image, entry));
  let fire = 1;
  for (const stage of STAGES) {
    x = layers.pool(x, { unpadded: true });
    // The first ReLU gives the same after the pool as before it, on a quarter of the cells.
    if (fire === 1) x = layers.relu(x);
    for (const narrow of stage) {
      const name = `fire${++fire}`;
      const squeezed = conv(`${name}.squeeze`, x, narrow, 1);
      const [point, area] = [1, 3].map((kernel) =>
        conv(`${name}.expand${kernel}`, squeezed, 4 * narrow, kernel),
      );
      x = layers.mark(name, layers.concat(point, area));
    }
  }
  return { classes: layers.average(conv("classes", x, PATCH_CLASSES.length, 1, 0.2)) };
}
