import { CHANGE_CHANNELS } from "./change.ts";
import type { ConvSpec, Features, Heads, Layers, Network } from "./layers.ts";

/** Channels that can only be removed together: those that are added, multiplied or filtered one to one. */
export interface Bundle {
  channels: number;
  /** The image's and the heads' cannot be removed. */
  fixed: boolean;
}

/** A convolution, with the bundles that it reads, in order, and the one that it writes. */
export interface SurveyedConv extends ConvSpec {
  reads: Bundle[];
  writes: Bundle;
}

interface Traced extends Features {
  bundles: Bundle[];
}

/** A network's convolutions and heads, without building it. */
export function survey(
  network: Network,
  imageChannels: number,
): { convs: SurveyedConv[]; heads: Heads<Features> } {
  const convs: SurveyedConv[] = [];
  const mergedInto = new Map<Bundle, Bundle>();
  const final = (bundle: Bundle): Bundle =>
    mergedInto.has(bundle) ? final(mergedInto.get(bundle)!) : bundle;
  const fresh = (channels: number): Traced => ({ channels, bundles: [{ channels, fixed: false }] });
  const tie = (a: Traced, b: Traced): Traced => {
    const [kept, merged] = [a, b].map(({ bundles }) => final(bundles[0]));
    if (kept !== merged) mergedInto.set(merged, kept);
    return a;
  };
  const same = (x: Traced): Traced => x;
  const layers: Layers<Traced> = {
    conv(x, spec) {
      const result = spec.depthwise ? x : fresh(spec.outputs);
      const [inputs, reads] = spec.depthwise ? [1, []] : [x.channels, x.bundles];
      convs.push({ ...spec, inputs, reads, writes: result.bundles[0] });
      return result;
    },
    relu: same,
    add: tie,
    multiply: tie,
    double: same,
    pool: same,
    concat: (a, b) => ({ channels: a.channels + b.channels, bundles: [...a.bundles, ...b.bundles] }),
    average: same,
    mark: (_, x) => x,
  };
  const [image, change] = [fresh(imageChannels), fresh(CHANGE_CHANNELS)];
  const heads = network(layers, image, () => change);
  for (const { bundles } of [image, change, ...Object.values(heads)]) final(bundles[0]).fixed = true;
  return {
    convs: convs.map((conv) => ({ ...conv, reads: conv.reads.map(final), writes: final(conv.writes) })),
    heads,
  };
}
