import { createHash } from "node:crypto";
import { resolve } from "node:path";
import { loadPolicy } from "../decide/policy/load.ts";
import type { Policy } from "../decide/policy/policy.ts";
import { type Annotation, ANNOTATIONS } from "../measure/parts/annotation.ts";
import { builtInModel, DEFAULT_MODEL, isThreshold, loadSegmenter, readModelFile } from "../segment/load.ts";
import type { Segmenter } from "../segment/segmenter.ts";
import type { ModelRecord } from "../store/records.ts";

/** A loaded model and policy, with the names under which the store records them. One serves any number of builds. */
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
  /** How metal is shared among the parts. `tracking` by default. */
  annotation?: Annotation;
  /** Where networks run, such as `cuda`. By default `BEDTWIN_DEVICE`, or else `cpu`. */
  device?: string;
}

export async function loadJudge(choice: JudgeChoice = {}): Promise<Judge> {
  const { model = DEFAULT_MODEL, policy: chosen, annotation = ANNOTATIONS[0] } = choice;
  const policy = typeof chosen === "object" ? chosen : await loadPolicy(chosen);
  const segmenter = typeof model === "object" ? model : await loadSegmenter(model, choice.device);
  const unusual = {
    ...(annotation !== ANNOTATIONS[0] && { annotation }),
    ...(segmenter.only && { only: segmenter.only }),
  };
  if (typeof model === "object")
    return { segmenter, model: { name: model.name, sha256: null, ...unusual }, policy };
  const name = builtInModel(model) ?? resolve(model);
  const sha256 = isThreshold(name) ? null : await digestOfModel(model);
  return { segmenter, model: { name, sha256, ...unusual }, policy };
}

/** The SHA-256 of a built-in network or a file. */
export async function digestOfModel(nameOrFile: string): Promise<string> {
  return createHash("sha256")
    .update(await readModelFile(nameOrFile))
    .digest("hex");
}
