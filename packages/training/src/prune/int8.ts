import { openSession } from "@bedtwin/monitor";
import { imageChannels } from "../train/networks/architecture.ts";
import type { Batch } from "../train/trainer.ts";
import { architectureOf, exportModel, type NetworkWeights } from "../train/weights.ts";
import { Int8Layers, type QuantisationRange } from "./int8-layers.ts";

/** The share of crops whose extremes a range takes in. Clipping the rest does less harm than coarser steps do to grain. */
const COVERED = 0.6;

/** The model's ONNX file with its inner layers on bytes, whose ranges are measured on these batches. */
export async function exportInt8(
  model: NetworkWeights,
  batches: Iterable<Batch>,
  description?: string,
  keepsFloats?: boolean,
): Promise<Uint8Array> {
  const ranges = await measureRanges(model, batches);
  return exportModel(
    model,
    description,
    (graph) => new Int8Layers(graph, model, (_, index) => ranges[index], keepsFloats),
  );
}

async function measureRanges(model: NetworkWeights, batches: Iterable<Batch>): Promise<QuantisationRange[]> {
  const extremes: QuantisationRange[][] = [];
  const probed = exportModel(
    model,
    "",
    (graph) =>
      new Int8Layers(graph, model, (value, index) => {
        const ends = ["ReduceMin", "ReduceMax"].map((reduce) => graph.op(reduce, [value]));
        graph.output(`range${index}`, graph.op("Concat", ends, { axis: 0 }), [2, 1, 1, 1]);
        extremes.push([]);
        return undefined;
      }),
  );
  const session = await openSession(probed);
  const design = architectureOf(model);
  const dims = [1, imageChannels(design), design.batch.sidePx, design.batch.sidePx];
  for (const { image, before } of batches) {
    for (let from = 0, size = image.length / design.batch.crops; from < image.length; from += size) {
      const feeds = session.inputs.map((port, at) => [
        port,
        { data: [image, before!][at].slice(from, from + size), dims },
      ]);
      const outputs = await session.run(Object.fromEntries(feeds));
      extremes.forEach((seen, index) => seen.push([...outputs[`range${index}`].data] as QuantisationRange));
    }
  }
  await session.release();
  const reach = (sizes: number[]): number => sizes.sort((a, b) => a - b)[Math.floor(COVERED * sizes.length)];
  // A range must hold 0, which padding adds, and have some width.
  return extremes.map((seen) => [
    -Math.max(0, reach(seen.map(([least]) => -least))),
    Math.max(1e-3, reach(seen.map(([, most]) => most))),
  ]);
}
