import type { Features, Heads, Layers } from "../graph/layers.ts";
import { type Architecture, DEFECT_CHANNELS } from "./architecture.ts";

/** The network's finest cell. */
export const BLOCK_PX = 4;

export const bedtwin: Architecture = {
  summary:
    "A U-Net for bedtwin's monitor. From a grey picture of a metal powder bed, the one before it if there is\n" +
    "one, and no reference, it marks freshly melted metal, supports and what is not bed. It scores six kinds of surface\n" +
    "defect, and powder that is disturbed in any way.",
  network: uNet,
  batch: { crops: 8, sidePx: 160 },
  steps: 60_000,
  rate: 0.003,
  prime(weights) {
    // Each channel of the detail starts out as its own pixel.
    for (let pixel = 0; pixel < BLOCK_PX ** 2; pixel++) {
      const [row, column] = [Math.floor(pixel / BLOCK_PX), pixel % BLOCK_PX].map(
        (place) => place + BLOCK_PX / 2,
      );
      weights["detail.weight"][(row * 2 * BLOCK_PX + column) * BLOCK_PX ** 2 + pixel] = 4;
    }
  },
};

/** A residual U-Net at strides 4, 8, 16 and 32. Widths are multiples of 16, which the runtime's kernels need. */
function uNet<T extends Features>(layers: Layers<T>, image: T, change: () => T): Heads<T> {
  const refine = (name: string, x: T): T => {
    const residual = layers.conv(x, { name, outputs: x.channels, kernel: 3, stride: 1, gain: 0.5 });
    return layers.mark(name, layers.relu(layers.add(residual, x)));
  };
  const down = (name: string, x: T, outputs: number): T =>
    layers.relu(layers.conv(x, { name, outputs, kernel: 2, stride: 2, gain: 1 }));
  const mix = (name: string, x: T, outputs: number, gain: number): T =>
    layers.conv(x, { name, outputs, kernel: 1, stride: 1, gain });
  const up = (name: string, x: T, skip: T): T =>
    layers.add(layers.double(mix(name, x, skip.channels, 0.5)), skip);

  // Grain is only 0.02 in log grey, hence the gain.
  const entry = layers.conv(image, {
    name: "entry",
    outputs: 32,
    kernel: 2 * BLOCK_PX,
    stride: BLOCK_PX,
    gain: 4,
  });
  const changed = layers.conv(change(), {
    name: "change",
    outputs: 32,
    kernel: BLOCK_PX,
    stride: BLOCK_PX,
    gain: 1,
  });
  const at4 = refine("in4", layers.mark("entry", layers.relu(layers.add(entry, changed))));
  const at8 = refine("in8", down("down8", at4, 48));
  const at16 = refine("in16b", refine("in16a", down("down16", at8, 80)));
  const at32 = refine("in32", down("down32", at16, 96));
  const back16 = refine("out16", up("up16", at32, at16));
  const back8 = refine("out8", up("up8", back16, at8));
  const back4 = refine("out4", up("up4", back8, at4));
  // Features at a stride of 4 know where an edge lies only roughly. They say how much each pixel's own grey counts.
  const detail = layers.conv(image, {
    name: "detail",
    outputs: BLOCK_PX ** 2,
    kernel: 2 * BLOCK_PX,
    stride: BLOCK_PX,
    gain: 0.1,
  });
  const sharpening = layers.multiply(detail, mix("gate", back4, BLOCK_PX ** 2, 0.2));
  return {
    metal: layers.add(mix("metal", back4, BLOCK_PX ** 2, 0.2), sharpening),
    defects: mix("defects", back8, DEFECT_CHANNELS, 0.2),
  };
}
