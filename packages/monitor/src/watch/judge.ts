import { createHash } from "node:crypto";
import { resolve } from "node:path";
import { loadSegmenter, readModelFile, SHIPPED_MODEL } from "../model/load.ts";
import type { Segmenter } from "../model/segmenter.ts";
import { loadPolicy } from "../policy/load.ts";
import type { Policy } from "../policy/policy.ts";
import type { ModelRecord } from "../store/records.ts";

/** What judges frames, and what the records call it. One serves any number of builds. */
export interface Judge {
  segmenter: Segmenter;
  model: ModelRecord;
  policy: Policy;
}

export interface JudgeChoice {
  /** A model's name or file, or a segmenter. The shipped model by default. */
  model?: string | Segmenter;
  /** A preset's name or a file, or a policy. `default` by default. */
  policy?: string | Policy;
}

export async function loadJudge({ model = SHIPPED_MODEL, policy: chosen }: JudgeChoice = {}): Promise<Judge> {
  const policy = typeof chosen === "object" ? chosen : await loadPolicy(chosen);
  if (typeof model === "object")
    return { segmenter: model, model: { name: model.name, sha256: null }, policy };
  const sha256 = createHash("sha256")
    .update(await readModelFile(model))
    .digest("hex");
  const name = model === SHIPPED_MODEL ? model : resolve(model);
  return { segmenter: await loadSegmenter(model), model: { name, sha256 }, policy };
}
