import { openSession } from "@bedtwin/monitor";
import { sumBy } from "@bedtwin/scene";
import { Graph } from "../train/graph/graph.ts";
import type { Weights } from "../train/graph/layers.ts";
import type { Bundle, SurveyedConv } from "../train/graph/survey.ts";
import { feedsOf } from "../train/graph/training-layers.ts";
import { type Design, surveyOf } from "../train/networks/architecture.ts";
import { addGradients, type Batch, feedsOfBatch } from "../train/trainer.ts";
import { architectureOf, type NetworkWeights } from "../train/weights.ts";

/** The runtime's kernels work on this many channels at once, so fewer than that save no time. */
const BLOCK = 16;

/** How many channels pruning could remove, were none to be kept. */
export function countChannels(design: Design): number {
  return sumBy(bundlesOf(surveyOf(design).convs), ({ channels }) => channels);
}

/** How many of them are left when no more can go, as each bundle keeps a block. */
export function fewestChannels(design: Design): number {
  return sumBy(bundlesOf(surveyOf(design).convs), ({ channels }) =>
    Math.min(channels, BLOCK + (channels % BLOCK)),
  );
}

/** Removes the channels that matter least, in whichever layers they are, until about `keep` are left. */
export async function pruneChannels(
  model: NetworkWeights,
  keep: number,
  batches: Iterable<Batch>,
): Promise<NetworkWeights> {
  const design = architectureOf(model);
  const { convs } = surveyOf(design);
  const worth = await channelImportance(design, convs, model.weights, batches);
  const ranked = [...worth].map(([bundle, each]) => ({
    bundle,
    kept: [...each.keys()].sort((a, b) => each[a] - each[b]),
    loss(): number {
      if (this.kept.length < 2 * BLOCK) return Infinity;
      return this.kept.slice(0, BLOCK).reduce((sum, channel) => sum + each[channel], 0);
    },
  }));
  for (let left = countChannels(design); left - BLOCK / 2 > keep; left -= BLOCK) {
    const least = ranked.reduce((a, b) => (b.loss() < a.loss() ? b : a));
    if (least.loss() < Infinity) least.kept.splice(0, BLOCK);
  }
  const kept = new Map(ranked.map((each) => [each.bundle, new Set(each.kept)]));
  const isKept = (bundle: Bundle, channel: number): boolean => bundle.fixed || kept.get(bundle)!.has(channel);
  return { ...model, weights: keepOnly(convs, model.weights, isKept) };
}

/** The weights without those that read or write a channel that is not kept. */
function keepOnly(
  convs: SurveyedConv[],
  weights: Weights,
  isKept: (bundle: Bundle, channel: number) => boolean,
): Weights {
  const entries = convs.flatMap((conv) => {
    const { name, inputs, outputs, writes } = conv;
    const read = channelsRead(conv).map(([bundle, channel]) => isKept(bundle, channel));
    const isRead = (at: number): boolean => conv.depthwise || read[Math.floor(at / outputs) % inputs];
    return [
      [
        `${name}.weight`,
        weights[`${name}.weight`].filter((_, at) => isRead(at) && isKept(writes, at % outputs)),
      ],
      [`${name}.bias`, weights[`${name}.bias`].filter((_, at) => isKept(writes, at))],
    ];
  });
  return Object.fromEntries(entries);
}

/**
 * The paper's "oracle" ranks a channel by how much the loss changes without it. This is that change to first order
 * (Molchanov and others, 2019), which takes one backward pass for all channels and not a forward pass for each.
 */
async function channelImportance(
  design: Design,
  convs: SurveyedConv[],
  weights: Weights,
  batches: Iterable<Batch>,
): Promise<Map<Bundle, Float64Array>> {
  const graph = new Graph();
  for (const { name, gradient, shape } of addGradients(graph, design, "unweighted").parameters)
    graph.output(`slope.${name}`, gradient, shape);
  const session = await openSession(graph.encode());
  const zeros = (): Map<Bundle, Float64Array> =>
    new Map(bundlesOf(convs).map((bundle) => [bundle, new Float64Array(bundle.channels)]));
  const worth = zeros();
  for (const batch of batches) {
    const slopes = await session.run({ ...feedsOf(weights), ...feedsOfBatch(batch, session) });
    const changes = zeros();
    for (const conv of convs.filter(({ depthwise }) => !depthwise)) {
      const [weight, slope] = [weights[`${conv.name}.weight`], slopes[`slope.${conv.name}.weight`].data];
      const byInput = new Float64Array(conv.inputs);
      for (let at = 0; at < weight.length; at++)
        byInput[Math.floor(at / conv.outputs) % conv.inputs] += weight[at] * slope[at];
      channelsRead(conv).forEach(([bundle, channel], input) => {
        if (!bundle.fixed) changes.get(bundle)![channel] += byInput[input];
      });
    }
    for (const [bundle, each] of changes)
      each.forEach((change, at) => (worth.get(bundle)![at] += change ** 2));
  }
  await session.release();
  return worth;
}

function bundlesOf(convs: SurveyedConv[]): Bundle[] {
  return [...new Set(convs.map(({ writes }) => writes))].filter(({ fixed }) => !fixed);
}

function channelsRead({ reads }: SurveyedConv): [Bundle, channel: number][] {
  return reads.flatMap((bundle) =>
    Array.from({ length: bundle.channels }, (_, at): [Bundle, number] => [bundle, at]),
  );
}
