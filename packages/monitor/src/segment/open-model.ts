import { BedtwinError } from "@bedtwin/scene";
import { firstLine, quoted, unusable } from "./contract.ts";
import { patchClassifier } from "./onnx-classifier.ts";
import { MODEL_PORTS, wholeBedSegmenter } from "./onnx-segmenter.ts";
import { PATCH_CHANNELS } from "./patches.ts";
import { openSession } from "./runtime.ts";
import type { Segmenter } from "./segmenter.ts";

/** Runs an ONNX model that follows docs/model.md, and refuses any other at once. Its input's name tells its kind. */
export async function openSegmenter(name: string, model: Uint8Array, device?: string): Promise<Segmenter> {
  const session = await openSession(model, device).catch((error: Error) => {
    if (error instanceof BedtwinError) throw error;
    if (/external.?data/i.test(error.message))
      throw unusable(
        name,
        "its weights lie in another file. Export it whole, in PyTorch with external_data=False",
      );
    throw unusable(name, `it is not an ONNX model that can be loaded (${firstLine(error)})`);
  });
  const input = session.inputs.join();
  if (session.inputs.filter((port) => port !== MODEL_PORTS.before).join() === MODEL_PORTS.image)
    return wholeBedSegmenter(name, session);
  if (Object.hasOwn(PATCH_CHANNELS, input)) return patchClassifier(name, session);
  const wanted = `"${MODEL_PORTS.image}" (with or without "${MODEL_PORTS.before}") for a segmenter or one of ${quoted(Object.keys(PATCH_CHANNELS))} for a classifier`;
  throw unusable(name, `it must have one input, ${wanted}, but has ${quoted(session.inputs)}`);
}
